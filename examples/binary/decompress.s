# Finds y from x and one more bit, as in SEC 1, section 2.3.4, in a field of odd degree m.
#
# With y = xz, the curve's equation is z^2 + z = beta, where beta = x + a + b / x^2. If there is a
# root, the half-trace is one:
#     z = beta + beta^4 + beta^16 + ... + beta^(2^(m - 1))
# The other is z + 1, and the bit is the lowest of the root that is wanted.

.program 65 decompress
    .input a, b, excess_mask, align, sqrt_b, degree, x, y_bit
    .public degree
    .output y

    .const even_degree = 64

    .reg beta = R8
    .reg z = R9
    .reg term = R10
    .reg rounds = R11
    .reg one = R12
    .reg t = R13
    .reg u = R14

    LDI(1, one)
    LD(degree, rounds)
    AND(rounds, one, t)
    FAIL(EQ, even_degree)

    LD(x, x)
    LD(excess_mask, t)
    AND(x, t, t)
    FAIL(NE, out_of_range)

    LD(b, t)
    SQR(x, u)
    DIV(u, t, beta)
    LD(a, t)
    ADD(x, t, t)
    ADD(beta, t, beta)

    # Horner's rule. The term is beta and zero by turns.
    LDI(0, z)
    LDI(0, term)
    LOOP(rounds)
        SQR(z, z)
        ADD(term, beta, term)
        ADD(z, term, z)
    ENDLOOP

    # Dividing by one reduces fully, which the generic paths need before a bit has a meaning.
    DIV(one, z, z)
    LD(y_bit, t)
    ADD(z, t, t)
    AND(t, one, t)
    ADD(z, t, z)
    MUL(x, z, y)

    # The only point with x = 0 is (0, sqrt(b)).
    LD(sqrt_b, t)
    AND(x, x, u)
    SEL(EQ, t, y, y)
    DIV(one, y, y)

    # Without a root, z is some other value, and this fails.
    LD(align, align)
    curve_right(x, t, u)
    curve_check(x, y, t, u, z, not_on_curve)
    ST(y, y)
    END
.endprogram
