#include "counters.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The file starts as zeros. cli/curvecard/provider_counters.py makes it and reads it. */
struct slot {
    _Atomic uint64_t id; /* Zero while the slot is free. */
    _Atomic uint64_t count;
    char label[112]; /* "CURVE OPERATION card", or "CURVE OPERATION REASON" for software. */
};

struct counters {
    struct slot *slots;
    size_t slot_count;
};

static const char *const operation_names[] = {
    [OPERATION_KEYGEN] = "keygen",
    [OPERATION_CHECK] = "check",
    [OPERATION_DERIVE] = "derive",
};

static const char *const outcome_names[] = {
    [CARD_DONE] = "card",
    [CARD_REFUSED_POINT] = "card",
    [SOFTWARE_CURVE] = "curve",
    [SOFTWARE_NO_CARD] = "no_card",
    [SOFTWARE_PERMISSION] = "permission",
    [SOFTWARE_TIMEOUT] = "timeout",
    [SOFTWARE_FAULT] = "fault",
};

static struct counters *map_file(int file)
{
    struct stat status;
    struct counters *counters;

    if (fstat(file, &status) != 0 || !(counters = OPENSSL_malloc(sizeof(*counters))))
        return NULL;
    counters->slot_count = (size_t)status.st_size / sizeof(struct slot);
    counters->slots = mmap(NULL, counters->slot_count * sizeof(struct slot), PROT_READ | PROT_WRITE,
                           MAP_SHARED, file, 0);
    if (counters->slots != MAP_FAILED)
        return counters;
    OPENSSL_free(counters);
    return NULL;
}

struct counters *counters_map(const char *path)
{
    int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    struct counters *counters;

    if (file < 0)
        return NULL;
    counters = map_file(file);
    close(file);
    return counters;
}

void counters_unmap(struct counters *counters)
{
    if (counters)
        munmap(counters->slots, counters->slot_count * sizeof(struct slot));
    OPENSSL_free(counters);
}

void counters_add(struct counters *counters, const struct curve *curve, enum operation operation,
                  enum outcome outcome)
{
    const uint64_t id = (uint64_t)curve->nid << 32 | operation << 16 | outcome << 8 | 1;

    for (size_t i = 0; counters && i < counters->slot_count; i++) {
        struct slot *slot = &counters->slots[i];
        uint64_t owner = atomic_load(&slot->id);

        if (!owner && atomic_compare_exchange_strong(&slot->id, &owner, id)) {
            owner = id;
            snprintf(slot->label, sizeof(slot->label), "%s %s %s", curve->name,
                     operation_names[operation], outcome_names[outcome]);
        }
        if (owner == id) {
            atomic_fetch_add(&slot->count, 1);
            return;
        }
    }
}
