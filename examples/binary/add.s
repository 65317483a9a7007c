# Adds the point (x, y) to (kx, ky), and checks that the sum is on the curve. Both points must be
# fully reduced, and the sum is.
#     slope = (y + ky) / (x + kx), or (x^2 + y) / x for equal points
#     kx'   = slope^2 + slope + x + kx + a
#     ky'   = slope (x + kx') + kx' + y
# One division serves both cases, so time does not tell them apart. Opposite points give the status
# `infinity`.

.subroutine add_points
    .reg dx = R10
    .reg rise = R11
    .reg run = R12
    .reg slope = R13
    .reg t = R14
    .reg u = R15
    .reg one = Xd
    .reg gap = Zd

    LDI(1, one)
    SQR(x, t)
    ADD(t, y, t)
    ADD(y, ky, rise)
    ADD(rise, x, gap)       # from ky to the y of the opposite point, (x, x + y)

    ADD(x, kx, dx)
    SEL(EQ, t, rise, rise)
    SEL(EQ, x, dx, run)
    SEL(EQ, gap, one, gap)
    DIV(run, rise, slope)
    AND(gap, gap, gap)
    FAIL(EQ, infinity)

    LD(a, u)
    ADD(dx, u, u)
    SQR(slope, t)
    ADD(slope, u, u)
    ADD(t, u, t)
    DIV(one, t, kx)

    ADD(x, t, u)
    MUL(slope, u, u)
    ADD(t, y, t)
    ADD(t, u, t)
    DIV(one, t, ky)

    curve_right(kx, t, u)
    curve_check(kx, ky, t, u, dx, bad_output)
    RET
.endsubroutine
