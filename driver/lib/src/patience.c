#define _GNU_SOURCE 1
#include "patience.h"

#include <time.h>

enum {
    SCHEDULING_MS = 1000,
    /* Other clients may be ahead with 128 of the slowest multiplications, or 700 common ones. */
    QUEUE_CYCLES = 128 * 35000,
    VIRTUAL_CLOCK_KHZ = 150,
    /* A loaded card gets a multiple of its slowest recent wait on top, within a limit. */
    LOAD_MARGIN = 4,
    MOST_STRETCH = 8,
};

int64_t now_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int64_t patience_ms(const struct patience *patience, uint32_t clock_khz)
{
    if (patience->fixed_ms)
        return patience->fixed_ms;
    int64_t base = SCHEDULING_MS + QUEUE_CYCLES / (clock_khz ? clock_khz : VIRTUAL_CLOCK_KHZ);
    int64_t stretched = base + LOAD_MARGIN * patience->slowest_ms;
    return stretched < MOST_STRETCH * base ? stretched : MOST_STRETCH * base;
}

void patience_observe(struct patience *patience, int64_t waited_ms)
{
    int64_t faded = patience->slowest_ms * 15 / 16;

    patience->slowest_ms = waited_ms > faded ? waited_ms : faded;
}
