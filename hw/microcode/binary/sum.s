# The x of the sum of two affine points, by the chord, or by the tangent if they share their x.
#     chord:   slope = (y1 + y2) / (x1 + x2)
#     tangent: slope = (x1^2 + y1) / x1
#     x = slope^2 + slope + x1 + x2 + a
# `opposite` becomes non-zero if the sum is infinity. Uses R24 and up.

.macro sum_x(x1, y1, x2, y2, sum, opposite)
    .reg run = R24
    .reg rise = R25
    .reg slope = R26
    .reg t = R27

    SQR(x1, slope)
    ADD(y1, y2, rise)
    LDI(0, opposite)
    ADD(slope, y1, slope)
    ADD(x1, x2, run)
    SEL(EQ, rise, opposite, opposite)
    SEL(EQ, slope, rise, rise)
    SEL(EQ, x1, run, t)
    DIV(t, rise, slope)

    LD(a, t)
    ADD(run, t, sum)
    SQR(slope, t)
    ADD(sum, slope, sum)
    ADD(sum, t, sum)

    # On the generic paths, only a division reduces fully.
    LDI(1, t)
    DIV(t, sum, sum)
.endmacro
