/* How long to wait for the oldest job on a connection. Younger jobs wait for their turn without a
 * limit of their own, so a deep queue never times out while it moves. */
#ifndef CURVECARD_PATIENCE_H
#define CURVECARD_PATIENCE_H

#include <stdint.h>

struct patience {
    unsigned fixed_ms;  /* The user's choice, or zero. */
    int64_t slowest_ms; /* The longest recent wait: the only sign of other clients' load. */
};

int64_t now_ms(void);
/* `clock_khz` is zero for a virtual card, and for one that has not answered yet. */
int64_t patience_ms(const struct patience *patience, uint32_t clock_khz);
void patience_observe(struct patience *patience, int64_t waited_ms);

#endif
