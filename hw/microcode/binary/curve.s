# The curve's equation, as y(x + y) = x^2(x + a) + b. It comes in two halves, so that the first
# can run while y is still being divided out.

.macro curve_right(px, right, scratch)
    LD(a, right)
    SQR(px, scratch)
    ADD(px, right, right)
    MUL(right, scratch, right)
    LD(b, scratch)
.endmacro

# Takes `right` and `b` as curve_right left them.
.macro curve_check(px, py, right, b, scratch, status)
    ADD(px, py, scratch)
    MUL(scratch, py, scratch)
    ADD(right, b, right)
    ADD(right, scratch, right)
    test_zero(right, right)
    FAIL(NE, status)
.endmacro
