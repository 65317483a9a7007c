/* Curves as a provider makes them. */
#include "harness.h"

#include <string.h>

#include <openssl/err.h>
#include <openssl/objects.h>
#include <openssl/provider.h>

/* With only the null provider in it, any use of the default context fails. */
TEST(curves_need_nothing_from_the_default_context)
{
    OSSL_PROVIDER *null = OSSL_PROVIDER_load(NULL, "null");
    OSSL_LIB_CTX *libctx = OSSL_LIB_CTX_new();
    OSSL_PROVIDER *software = OSSL_PROVIDER_load(libctx, "default");
    const struct curvecard_number two = {(const uint8_t[]){2}, 1};
    curvecard_curve *curve;

    CHECK(null && software);
    OK(curvecard_curve_from_name(&curve, libctx, "K-233"));
    OK(curvecard_software_mul(curve, two, NULL, NULL, NULL));
    curvecard_curve_free(curve);
    EXPECT(curvecard_curve_from_name(&curve, libctx, "B-571"), CURVECARD_E_WIDE_FIELD);
    EXPECT(curvecard_curve_from_name(&curve, libctx, "P-256"), CURVECARD_E_PRIME_CURVE);
    CHECK(ERR_peek_error() == 0);
    EXPECT(curvecard_curve_from_name(&curve, NULL, "K-233"), CURVECARD_E_OPENSSL);

    OSSL_PROVIDER_unload(software);
    OSSL_LIB_CTX_free(libctx);
    OSSL_PROVIDER_unload(null);
}

TEST(a_group_may_lack_its_generator)
{
    EC_GROUP *named = EC_GROUP_new_by_curve_name(NID_sect163k1);
    EC_GROUP *bare =
        EC_GROUP_new_curve_GF2m(EC_GROUP_get0_field(named), BN_value_one(), BN_value_one(), NULL);
    uint8_t x[21], y[21];
    const struct curvecard_point point = {{x, sizeof x}, {y, sizeof y}};
    curvecard_curve *curve;

    OK(curvecard_curve_from_group(&curve, NULL, bare));
    CHECK(curvecard_curve_scalar_bits(curve) == 164);
    CHECK(curvecard_curve_field_bytes(curve) == sizeof x);
    EXPECT(curvecard_software_check(curve, NULL), CURVECARD_E_NO_GENERATOR);
    OK(curvecard_curve_sample_point(curve, x, y));
    OK(curvecard_software_check(curve, &point));
    curvecard_curve_free(curve);
    EC_GROUP_free(bare);
    EC_GROUP_free(named);
}

/* The blocking calls, against the virtual card that $CURVECARD_DEVICE names. */
TEST(blocking_calls_on_the_virtual_card)
{
    static const uint8_t padded_one[100] = {[99] = 1};
    const struct curvecard_number one = {padded_one, sizeof padded_one};
    uint8_t gx[21], gy[21], x[21], y[21];
    const struct curvecard_point generator = {{gx, sizeof gx}, {gy, sizeof gy}};
    const struct curvecard_point stray = {generator.x, one};
    curvecard_curve *curve;
    curvecard *card;

    OK(curvecard_open(&card, NULL));
    OK(curvecard_curve_from_name(&curve, NULL, "B-163"));
    OK(curvecard_curve_sample_point(curve, gx, gy));
    OK(curvecard_check(card, curve, &generator));
    EXPECT(curvecard_check(card, curve, &stray), CC_STATUS_NOT_ON_CURVE);
    EXPECT(curvecard_mul(card, curve, (struct curvecard_number){0}, NULL, x, y),
           CC_STATUS_INFINITY);
    OK(curvecard_mul(card, curve, one, NULL, x, NULL));
    OK(curvecard_mul(card, curve, one, &generator, NULL, y));
    CHECK(memcmp(x, gx, sizeof x) == 0 && memcmp(y, gy, sizeof y) == 0);
    curvecard_curve_free(curve);
    curvecard_close(card);
}
