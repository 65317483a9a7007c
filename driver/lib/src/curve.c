/* Curves from explicit parameters. */
#include "curve.h"

#include <stdlib.h>

static int load_equation(curvecard_curve *curve, const struct curvecard_binary_parameters *given)
{
    int status = field_init(&curve->field, given->polynomial);

    if (status != CC_STATUS_OK)
        return status;
    if (!bits_load(&curve->a, given->a, curve->field.degree) ||
        !bits_load(&curve->b, given->b, curve->field.degree))
        return CURVECARD_E_COEFFICIENT;
    if (bits_is_zero(curve->b))
        return CURVECARD_E_SINGULAR;
    curve->sqrt_b = field_sqrt(&curve->field, curve->b);
    return CC_STATUS_OK;
}

static int load_generator(curvecard_curve *curve, const struct curvecard_point *generator)
{
    if (!generator->x.bytes)
        return CC_STATUS_OK;
    if (!point_load(&curve->sample, generator, curve->field.degree) ||
        !point_is_on_curve(curve, &curve->sample))
        return CURVECARD_E_GENERATOR;
    curve->has_generator = true;
    return bits_is_zero(curve->sample.x) ? CURVECARD_E_ORDER : CC_STATUS_OK;
}

static bool is_complete(const struct curvecard_binary_parameters *given)
{
    return given->polynomial.bytes && given->a.bytes && given->b.bytes &&
           !given->generator.x.bytes == !given->generator.y.bytes &&
           (given->order.bytes || !given->cofactor.bytes);
}

int curvecard_curve_from_binary(curvecard_curve **curve, OSSL_LIB_CTX *libctx,
                                const struct curvecard_binary_parameters *parameters)
{
    curvecard_curve made = {0};

    *curve = NULL;
    if (!is_complete(parameters))
        return CURVECARD_E_ARGUMENT;
    int status = load_equation(&made, parameters);
    if (status == CC_STATUS_OK)
        status = load_generator(&made, &parameters->generator);
    if (status == CC_STATUS_OK)
        status = subgroup_init(&made, libctx, parameters);
    if (status != CC_STATUS_OK)
        return status;
    derive_job_constants(&made);

    if (!(*curve = malloc(sizeof made)))
        return CURVECARD_E_MEMORY;
    **curve = made;
    return CC_STATUS_OK;
}

void curvecard_curve_free(curvecard_curve *curve)
{
    free(curve);
}

unsigned curvecard_curve_field_bits(const curvecard_curve *curve)
{
    return curve->field.degree;
}

size_t curvecard_curve_field_bytes(const curvecard_curve *curve)
{
    return (curve->field.degree + 7) / 8;
}

unsigned curvecard_curve_scalar_bits(const curvecard_curve *curve)
{
    return curve->scalar_bits;
}

int curvecard_curve_sample_point(const curvecard_curve *curve, uint8_t *x, uint8_t *y)
{
    if (bits_is_zero(curve->sample.x))
        return CURVECARD_E_NO_GENERATOR;
    point_store(curve, &curve->sample, x, y);
    return CC_STATUS_OK;
}
