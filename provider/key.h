/* An EC key: the default provider's, and what we have learnt about it. */
#ifndef KEY_H
#define KEY_H

#include <stdatomic.h>

#include "curve.h"
#include "provider.h"

struct key {
    const struct provider *provider;
    void *software;
    atomic_int references;
    atomic_bool point_is_valid; /* The public point has passed every check. */
};

/* A point in SEC 1's uncompressed form. */
#define POINT_BYTES (1 + 2 * NUMBER_BYTES)

/* Takes over `software_key`, and frees it on failure. */
struct key *key_wrap(const struct provider *provider, void *software_key);
/* These accept NULL, which OpenSSL passes for a key that has a type and nothing else. */
void *key_unwrap(const struct key *key);
struct key *key_hold(struct key *key);
void key_release(struct key *key);

const struct curve *key_curve(const struct key *key);
/* An integer parameter in secure memory, or NULL. The caller frees it with BN_clear_free(). */
BIGNUM *key_number(const struct key *key, const char *name);
/* `point` comes to refer to `storage`. */
bool key_public_point(const struct key *key, uint8_t storage[POINT_BYTES],
                      struct curvecard_point *point);

#endif
