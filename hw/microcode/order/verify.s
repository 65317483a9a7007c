# ECDSA's verification, on either kind of curve: the x of u1 G + u2 Q must be r modulo n, where
# u1 = z / s and u2 = r / s. These macros use R24 and up.

.macro require_scalar(value, zero, scratch)
    test_reduced(value, zero, scratch)
    FAIL(NE, bad_signature)
    AND(value, value, scratch)
    FAIL(EQ, bad_signature)
.endmacro

# Leaves u1 in a data word, and u2 in `scalar`. Only u1 can be zero in a job that has not failed.
.macro split_signature(u1)
    .reg r = R24
    .reg s = R25
    .reg z = R26
    .reg zero = R27
    .reg inverse = R28
    .reg t = R29

    LD(r, r)
    LD(s, s)
    LD(order_radix, inverse)
    LD(digest, z)
    LDI(0, zero)
    enter_order_field()

    DIV(s, inverse, inverse)
    require_scalar(r, zero, t)
    require_scalar(s, zero, t)
    MUL(z, inverse, t)
    MUL(r, inverse, scalar)
    ST(t, u1)
    enter_curve_field()
.endmacro

.macro compare_with_r(point_x)
    .reg r = R24
    .reg t = R25

    LD(order_radix, t)
    LD(r, r)
    enter_order_field()
    MUL(point_x, t, t)
    XOR(t, r, t)
    FAIL(NE, bad_signature)
.endmacro
