/* Points of a binary curve on the host. */
#include "curve.h"

/* The x coordinate of a point is x / z; z is zero at infinity. */
struct projective {
    bits x, z;
};

bool point_load(struct point *point, const struct curvecard_point *from, unsigned max_bits)
{
    return bits_load(&point->x, from->x, max_bits) && bits_load(&point->y, from->y, max_bits);
}

void point_store(const curvecard_curve *curve, const struct point *point, uint8_t *x, uint8_t *y)
{
    if (x)
        bits_store(point->x, x, curvecard_curve_field_bytes(curve));
    if (y)
        bits_store(point->y, y, curvecard_curve_field_bytes(curve));
}

/* x^3 + ax^2 + b */
static bits right_side(const curvecard_curve *curve, bits x)
{
    const struct field *f = &curve->field;

    return bits_xor(field_mul(f, field_square(f, x), bits_xor(x, curve->a)), curve->b);
}

bool point_is_on_curve(const curvecard_curve *curve, const struct point *point)
{
    bits left_side = field_mul(&curve->field, point->y, bits_xor(point->x, point->y));

    return bits_equal(left_side, right_side(curve, point->x));
}

/* With y = xz, the curve's equation is z^2 + z = right_side / x^2. */
bool point_lift(const curvecard_curve *curve, bits x, struct point *point)
{
    const struct field *f = &curve->field;
    bits c = field_mul(f, right_side(curve, x), field_inverse(f, field_square(f, x)));

    if (field_trace(f, c))
        return false;
    *point = (struct point){x, field_mul(f, x, field_solve_quadratic(f, c))};
    return true;
}

static void swap_if(bool condition, struct projective pair[2])
{
    bits x = bits_if(condition, bits_xor(pair[0].x, pair[1].x));
    bits z = bits_if(condition, bits_xor(pair[0].z, pair[1].z));

    for (unsigned i = 0; i < 2; i++)
        pair[i] = (struct projective){bits_xor(pair[i].x, x), bits_xor(pair[i].z, z)};
}

static struct projective twice(const curvecard_curve *curve, struct projective p)
{
    const struct field *f = &curve->field;
    bits xx = field_square(f, p.x), zz = field_square(f, p.z);

    return (struct projective){field_square(f, bits_xor(xx, field_mul(f, curve->sqrt_b, zz))),
                               field_mul(f, xx, zz)};
}

static struct projective sum(const struct field *f, const struct projective pair[2],
                             bits x_of_difference)
{
    bits u = field_mul(f, pair[0].x, pair[1].z), v = field_mul(f, pair[1].x, pair[0].z);
    bits z = field_square(f, bits_xor(u, v));

    return (struct projective){bits_xor(field_mul(f, x_of_difference, z), field_mul(f, u, v)), z};
}

/* The Montgomery ladder in López and Dahab's coordinates. Leaves kP and (k + 1)P in `pair`. */
static void ladder(const curvecard_curve *curve, bits k, unsigned k_bits, bits x,
                   struct projective pair[2])
{
    pair[0] = (struct projective){bits_of(1), bits_of(0)};
    pair[1] = (struct projective){x, bits_of(1)};
    for (unsigned i = k_bits; i-- > 0;) {
        swap_if(bits_get(k, i), pair);
        pair[1] = sum(&curve->field, pair, x);
        pair[0] = twice(curve, pair[0]);
        swap_if(bits_get(k, i), pair);
    }
}

/* kP from what the ladder leaves, by López and Dahab's formula. Neither z may be zero. */
static struct point recover(const struct field *f, const struct projective pair[2],
                            const struct point *p)
{
    bits u = bits_xor(pair[0].x, field_mul(f, p->x, pair[0].z));
    bits v = bits_xor(pair[1].x, field_mul(f, p->x, pair[1].z));
    bits zz = field_mul(f, pair[0].z, pair[1].z);
    bits inverse = field_inverse(f, field_mul(f, p->x, zz));
    bits w = field_mul(f, zz, bits_xor(field_square(f, p->x), p->y));
    bits slope = field_mul(f, bits_xor(field_mul(f, u, v), w), inverse);
    bits x = field_mul(f, field_mul(f, pair[0].x, field_mul(f, p->x, pair[1].z)), inverse);

    return (struct point){x, bits_xor(field_mul(f, bits_xor(x, p->x), slope), p->y)};
}

bool point_multiply(const curvecard_curve *curve, bits k, unsigned k_bits,
                    const struct point *point, struct point *result)
{
    struct projective pair[2];

    if (bits_is_zero(point->x)) { /* Its order is two, and the ladder's formulas fail. */
        *result = *point;
        return bits_get(k, 0);
    }
    ladder(curve, k, k_bits, point->x, pair);
    struct point usual = recover(&curve->field, pair, point);
    bool is_negative = bits_is_zero(pair[1].z);
    *result = (struct point){bits_select(is_negative, point->x, usual.x),
                             bits_select(is_negative, bits_xor(point->x, point->y), usual.y)};
    return !bits_is_zero(pair[0].z);
}

bool point_has_curve_order(const curvecard_curve *curve, const struct point *point)
{
    struct projective pair[2];

    if (bits_is_zero(point->x))
        return false;
    ladder(curve, curve->order, curve->scalar_bits, point->x, pair);
    return bits_is_zero(pair[0].z);
}
