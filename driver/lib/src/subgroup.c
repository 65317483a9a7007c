/* Checks what a curve's parameters claim about its subgroup, and picks the proof for its points. */
#include "curve.h"

#include <openssl/bn.h>

/* About half of all x belong to a point, so a search that fails this often has no answer. */
enum { SAMPLE_ATTEMPTS = 256 };

/* Hasse's bound lets a smaller field have 2n and 6n points alike. */
enum { LEAST_DEGREE_FOR_TRACE_PROOF = 4 };

/* What arithmetic on whole numbers says of an order n and a cofactor h, in a field of size q. */
struct facts {
    bool order_is_prime;
    bool cofactor_can_be_two;
    bool cofactor_fits; /* Or, if none is given, `cofactor` is the only one that can. */
    bits cofactor;
};

static BIGNUM *to_bignum(BN_CTX *ctx, bits value)
{
    BIGNUM *number = BN_CTX_get(ctx);

    return number ? BN_lebin2bn((const uint8_t *)&value, sizeof value, number) : NULL;
}

/* Whether a curve can have hn points, by Hasse's bound: (hn - q - 1)^2 <= 4q. */
static bool within_hasse_bound(BN_CTX *ctx, const BIGNUM *q, const BIGNUM *h, const BIGNUM *n,
                               bool *within)
{
    BIGNUM *gap = BN_CTX_get(ctx), *limit = BN_CTX_get(ctx);

    if (!limit || !BN_mul(gap, h, n, ctx) || !BN_sub(gap, gap, q) || !BN_sub_word(gap, 1) ||
        !BN_sqr(gap, gap, ctx) || !BN_lshift(limit, q, 2))
        return false;
    *within = BN_cmp(gap, limit) <= 0;
    return true;
}

/* h = (q + 1) / n, rounded. No other can fit if n is wider than Hasse's interval: n^2 > 16q. */
static bool infer_cofactor(BN_CTX *ctx, const BIGNUM *q, const BIGNUM *n, BIGNUM *h, bool *unique)
{
    BIGNUM *square = BN_CTX_get(ctx), *limit = BN_CTX_get(ctx);

    if (!limit || !BN_rshift1(h, n) || !BN_add(h, h, q) || !BN_add_word(h, 1) ||
        !BN_div(h, NULL, h, n, ctx) || !BN_sqr(square, n, ctx) || !BN_lshift(limit, q, 4))
        return false;
    *unique = BN_cmp(square, limit) > 0;
    return true;
}

static bool establish(BN_CTX *ctx, const curvecard_curve *curve, bool cofactor_given,
                      struct facts *facts)
{
    BIGNUM *q = BN_CTX_get(ctx), *two = to_bignum(ctx, bits_of(2));
    BIGNUM *n = to_bignum(ctx, curve->order), *h = to_bignum(ctx, facts->cofactor);

    if (!q || !two || !n || !h || !BN_set_bit(q, (int)curve->field.degree))
        return false;
    int prime = BN_check_prime(n, ctx, NULL);
    facts->order_is_prime = prime > 0;
    if (prime < 0 || !within_hasse_bound(ctx, q, two, n, &facts->cofactor_can_be_two))
        return false;
    if (cofactor_given)
        return within_hasse_bound(ctx, q, h, n, &facts->cofactor_fits);
    return infer_cofactor(ctx, q, n, h, &facts->cofactor_fits) &&
           BN_bn2lebinpad(h, (uint8_t *)&facts->cofactor, sizeof(bits)) > 0;
}

static int find_facts(const curvecard_curve *curve, OSSL_LIB_CTX *libctx,
                      struct curvecard_number cofactor, struct facts *facts)
{
    if (cofactor.bytes && !bits_load(&facts->cofactor, cofactor, curve->field.degree + 1))
        return CURVECARD_E_COFACTOR;
    BN_CTX *ctx = BN_CTX_new_ex(libctx);
    if (!ctx)
        return CURVECARD_E_MEMORY;
    BN_CTX_start(ctx);
    bool done = establish(ctx, curve, cofactor.bytes != NULL, facts);
    BN_CTX_end(ctx);
    BN_CTX_free(ctx);
    return done ? CC_STATUS_OK : CURVECARD_E_OPENSSL;
}

/* Makes the sample the first point, counting by x, that survives multiplication by `cofactor`. */
static void find_sample(curvecard_curve *curve, bits cofactor)
{
    for (uint64_t x = 1; x <= SAMPLE_ATTEMPTS; x++) {
        struct point point;

        if (bits_length(bits_of(x)) <= curve->field.degree &&
            point_lift(curve, bits_of(x), &point) &&
            point_multiply(curve, cofactor, bits_length(cofactor), &point, &point)) {
            curve->sample = point;
            return;
        }
    }
}

static int adopt_order(curvecard_curve *curve, OSSL_LIB_CTX *libctx,
                       const struct curvecard_binary_parameters *given)
{
    struct facts facts = {0};

    if (!bits_load(&curve->order, given->order, curve->field.degree + 1))
        return CURVECARD_E_ORDER;
    curve->scalar_bits = bits_length(curve->order);
    if (curve->has_generator && !point_has_curve_order(curve, &curve->sample))
        return CURVECARD_E_ORDER;
    if (!bits_get(curve->order, 0))
        return CURVECARD_E_COMPOSITE_ORDER;

    int status = find_facts(curve, libctx, given->cofactor, &facts);
    if (status != CC_STATUS_OK)
        return status;
    if (!facts.order_is_prime)
        return CURVECARD_E_COMPOSITE_ORDER;
    if (!facts.cofactor_fits && (given->cofactor.bytes || !curve->has_generator))
        return CURVECARD_E_COFACTOR;
    if (!curve->has_generator) {
        find_sample(curve, facts.cofactor);
        if (!point_has_curve_order(curve, &curve->sample))
            return CURVECARD_E_ORDER;
    }

    /* n divides the number of points, and Tr(a) = 1 makes that twice an odd number. */
    bool cofactor_is_two = facts.cofactor_can_be_two && field_trace(&curve->field, curve->a) &&
                           curve->field.degree >= LEAST_DEGREE_FOR_TRACE_PROOF;
    curve->proof = cofactor_is_two ? PROOF_TRACE : PROOF_ORDER;
    return CC_STATUS_OK;
}

int subgroup_init(curvecard_curve *curve, OSSL_LIB_CTX *libctx,
                  const struct curvecard_binary_parameters *parameters)
{
    if (parameters->order.bytes)
        return adopt_order(curve, libctx, parameters);
    curve->proof = PROOF_NONE;
    curve->scalar_bits = curve->field.degree + 1;
    if (!curve->has_generator)
        find_sample(curve, bits_of(1));
    return CC_STATUS_OK;
}
