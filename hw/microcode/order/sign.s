# ECDSA's signature, on either kind of curve: r = x mod n and s = (z + r d) / k, where x is that of
# k times the generator. These macros use R24 and up.

# Comes before the multiplication, which would report infinity instead.
.macro refuse_zero_nonce()
    .reg k = R24
    .reg zero = R25

    LD(k, k)
    LDI(0, zero)
    enter_order_field()
    ADD(k, zero, k)
    FAIL(EQ, bad_nonce)
    enter_curve_field()
.endmacro

# Each side of s k = z + r d is formed divided by R, which cancels. The check makes its right side
# anew, and from x, so that it covers r too.
.macro sign(point_x)
    .reg k = R24
    .reg d = R25
    .reg z = R26
    .reg r = R27
    .reg s = R28
    .reg unit = R29
    .reg t = R30
    .reg u = R31

    LD(order_radix, r)
    LD(private_key, d)
    LD(digest, z)
    LD(k, k)
    LDI(1, unit)
    LDI(0, t)
    enter_order_field()

    MUL(point_x, r, r)
    ADD(d, t, d)
    MUL(z, unit, t)
    MUL(k, unit, u)
    MUL(r, d, s)
    ADD(s, t, s)
    DIV(u, s, s)

    MUL(z, unit, t)
    MUL(point_x, d, u)
    ADD(t, u, t)
    MUL(s, k, u)
    XOR(t, u, t)
    FAIL(NE, bad_output)

    AND(r, r, t)
    FAIL(EQ, bad_nonce)
    AND(s, s, t)
    FAIL(EQ, bad_nonce)
    ST(r, result_r)
    ST(s, result_s)
.endmacro
