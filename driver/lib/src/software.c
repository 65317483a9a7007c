/* The card's curve operations, on the CPU. */
#include "curve.h"

static bool is_in_subgroup(const curvecard_curve *curve, const struct point *point)
{
    if (curve->proof == PROOF_TRACE)
        return !bits_is_zero(point->x) && !field_trace(&curve->field, bits_xor(point->x, curve->a));
    return curve->proof == PROOF_NONE || point_has_curve_order(curve, point);
}

static int load_checked(const curvecard_curve *curve, const struct curvecard_point *from,
                        struct point *point)
{
    if (!from) {
        *point = curve->sample;
        return curve->has_generator ? CC_STATUS_OK : CURVECARD_E_NO_GENERATOR;
    }
    if (!point_load(point, from, curve->field.degree))
        return CC_STATUS_OUT_OF_RANGE;
    if (!point_is_on_curve(curve, point))
        return CC_STATUS_NOT_ON_CURVE;
    return is_in_subgroup(curve, point) ? CC_STATUS_OK : CC_STATUS_WRONG_SUBGROUP;
}

int curvecard_software_check(const curvecard_curve *curve, const struct curvecard_point *point)
{
    struct point loaded;

    return load_checked(curve, point, &loaded);
}

__attribute__((noinline)) static int multiply(const curvecard_curve *curve,
                                              struct curvecard_number k,
                                              const struct curvecard_point *point, uint8_t *x,
                                              uint8_t *y)
{
    bits scalar;
    struct point loaded, result;

    if (!bits_load(&scalar, k, curve->scalar_bits))
        return CURVECARD_E_SCALAR;
    int status = load_checked(curve, point, &loaded);
    if (status != CC_STATUS_OK)
        return status;
    if (!point_multiply(curve, scalar, curve->scalar_bits, &loaded, &result))
        return CC_STATUS_INFINITY;
    if (!point_is_on_curve(curve, &result))
        return CC_STATUS_BAD_OUTPUT;
    point_store(curve, &result, x, y);
    return CC_STATUS_OK;
}

int curvecard_software_mul(const curvecard_curve *curve, struct curvecard_number k,
                           const struct curvecard_point *point, uint8_t *x, uint8_t *y)
{
    int status = multiply(curve, k, point, x, y);

    wipe_stack();
    return status;
}
