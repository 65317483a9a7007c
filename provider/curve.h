/* What the provider knows of a curve. Each is made once, and lasts as long as the process. */
#ifndef CURVE_H
#define CURVE_H

#include <curvecard.h>

/* Room for a coordinate or a scalar of any curve that OpenSSL accepts. */
#define NUMBER_BYTES ((OPENSSL_ECC_MAX_FIELD_BITS + 8) / 8)

#define CURVE_NAME_BYTES 64

struct curve {
    int nid;
    const char *name;
    /* Both are NULL if no card can serve the curve. */
    curvecard_curve *for_card;
    EC_GROUP *group;
    const struct curve *next;
};

/* Takes NIST's names too. Never NULL: one entry stands for all the curves that have no name in
 * OpenSSL. */
const struct curve *curve_named(const char *name);

#endif
