#include "field.h"

static inline bits times_t(const struct field *field, bits a)
{
    a = bits_shift_left(a);
    return bits_xor(a, bits_if(bits_get(a, field->degree), field->polynomial));
}

bits field_mul(const struct field *field, bits a, bits b)
{
    bits product = bits_of(0);

    for (unsigned i = field->degree; i-- > 0;)
        product = bits_xor(times_t(field, product), bits_if(bits_get(b, i), a));
    return product;
}

bits field_square(const struct field *field, bits a)
{
    return field_mul(field, a, a);
}

static bits square_repeatedly(const struct field *field, bits a, unsigned times)
{
    while (times-- > 0)
        a = field_square(field, a);
    return a;
}

bits field_sqrt(const struct field *field, bits a)
{
    return square_repeatedly(field, a, field->degree - 1);
}

/* a^(2^m - 2), which is a^2 * a^4 * ... * a^(2^(m-1)). */
bits field_inverse(const struct field *field, bits a)
{
    bits inverse = bits_of(1);

    for (unsigned i = 1; i < field->degree; i++) {
        a = field_square(field, a);
        inverse = field_mul(field, inverse, a);
    }
    return inverse;
}

bool field_trace(const struct field *field, bits a)
{
    return bits_shared_parity(a, field->trace_mask);
}

/* The method of IEEE 1363, A.4.7, which serves even degrees too, given an element of trace one. */
bits field_solve_quadratic(const struct field *field, bits c)
{
    bits trace_one = bits_of(0);

    bits_set(&trace_one, bits_length(field->trace_mask) - 1, true);
    bits z = bits_of(0), w = trace_one;
    for (unsigned i = 1; i < field->degree; i++) {
        w = field_square(field, w);
        z = bits_xor(field_square(field, z), field_mul(field, w, c));
        w = bits_xor(w, trace_one);
    }
    return z;
}

bits field_quotient_of_power(const struct field *field, unsigned exponent)
{
    bits quotient = bits_of(0), remainder = bits_of(1);

    while (exponent-- > 0) {
        quotient = bits_shift_left(quotient);
        bits_set(&quotient, 0, bits_get(remainder, field->degree - 1));
        remainder = times_t(field, remainder);
    }
    return quotient;
}

/* Rabin's test. If t^(2^m) = t, the polynomial is a product of distinct factors whose degrees
 * divide m. One of degree d < m would divide t^(2^d) - t, and leave that without an inverse. */
static bool is_irreducible(const struct field *field)
{
    const bits t = bits_of(2);
    bits power = t, product = bits_of(1);

    for (unsigned d = 1; d < field->degree; d++) {
        power = field_square(field, power);
        if (field->degree % d == 0)
            product = field_mul(field, product, bits_xor(power, t));
    }
    return bits_equal(field_square(field, power), t) &&
           bits_equal(field_mul(field, product, field_inverse(field, product)), bits_of(1));
}

/* The trace of t^k is the k-th power sum of the polynomial's roots: Newton's identities give it. */
static bits traces_of_powers(const struct field *field)
{
    const unsigned m = field->degree;
    bits traces = bits_of(m % 2);

    for (unsigned k = 1; k < m; k++) {
        bool trace = k % 2 && bits_get(field->polynomial, m - k);

        for (unsigned i = 1; i < k; i++)
            trace ^= bits_get(field->polynomial, m - i) && bits_get(traces, k - i);
        bits_set(&traces, k, trace);
    }
    return traces;
}

int field_init(struct field *field, struct curvecard_number polynomial)
{
    if (!bits_load(&field->polynomial, polynomial, BITS_MAX))
        return CURVECARD_E_WIDE_FIELD;
    unsigned length = bits_length(field->polynomial);
    if (length < 3)
        return CURVECARD_E_SMALL_FIELD;
    field->degree = length - 1;
    if (!is_irreducible(field))
        return CURVECARD_E_REDUCIBLE;
    field->trace_mask = traces_of_powers(field);
    return CC_STATUS_OK;
}
