#include "scalar.h"

#include <openssl/rand.h>

#include "software.h"

enum { X25519_BYTES = 32 };

static bool draw_bytes(const struct curve *curve, uint8_t *scalar)
{
    return RAND_priv_bytes_ex(software.libctx, scalar, curve->scalar_bytes, 0) > 0;
}

/* RFC 7748, section 5. */
static void clamp(uint8_t *scalar, size_t size)
{
    if (size == X25519_BYTES) {
        scalar[0] &= 0xf8;
        scalar[size - 1] = (scalar[size - 1] & 0x7f) | 0x40;
    } else {
        scalar[0] &= 0xfc;
        scalar[size - 1] |= 0x80;
    }
}

/* In time that does not depend on the scalar. */
static bool is_in_range(const uint8_t *scalar, const uint8_t *order, size_t size)
{
    unsigned borrow = 0, any = 0;

    for (size_t i = size; i-- > 0;) {
        borrow = ((unsigned)scalar[i] - order[i] - borrow) >> 8 & 1;
        any |= scalar[i];
    }
    return borrow & (any + 0xff) >> 8;
}

bool scalar_draw(const struct curve *curve, uint8_t *scalar)
{
    uint8_t order[NUMBER_BYTES];

    if (curve->is_montgomery) {
        const bool ok = draw_bytes(curve, scalar);

        clamp(scalar, curve->scalar_bytes);
        return ok;
    }
    if (BN_bn2binpad(curve->order, order, (int)curve->scalar_bytes) < 0)
        return false;
    const unsigned spare_bits = 8 * curve->scalar_bytes - (unsigned)BN_num_bits(curve->order);
    do {
        if (!draw_bytes(curve, scalar))
            return false;
        scalar[0] &= 0xff >> spare_bits;
    } while (!is_in_range(scalar, order, curve->scalar_bytes));
    return true;
}
