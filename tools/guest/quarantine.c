// Preloaded into the debug guest's QEMU, to make a use after free of QEMU 7.2 harmless.
//
// The IOMMU's registers fill less than a page, so a write to them goes through a subpage_t. The one
// that turns translation on rebuilds the memory map. That ends the writer's RCU critical section,
// and the proxy device drops the big lock, so the subpage may be freed before the write returns.
// access_with_adjusted_size() then follows its `dev`, which is null until the block is reused.

#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    SUBPAGE_MIN_BYTES = 8 << 10, // Two for each byte of a page, and a header.
    SUBPAGE_MAX_BYTES = 9 << 10,
    HELD_BLOCKS = 8192,
};

void __libc_free(void *block);

void free(void *block)
{
    static void *_Atomic held[HELD_BLOCKS];
    static atomic_uint count;

    size_t bytes = malloc_usable_size(block);
    if (bytes >= SUBPAGE_MIN_BYTES && bytes <= SUBPAGE_MAX_BYTES) {
        block = atomic_exchange(&held[count++ % HELD_BLOCKS], block);
    }
    __libc_free(block);
}
