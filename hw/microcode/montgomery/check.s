# Any x is on the curve or on its twist, so that check would say nothing. This one sets EQ if x, kx
# and X2 / Z2 can be the x of three points whose sum is infinity, as P, kP and -(k + 1)P are:
#     (x kx + (x + kx) x2 - 1)^2 = 4 x kx x2 (x + kx + x2 + a)

.macro test_collinear(kx, X2, Z2)
    .reg product = R16
    .reg sum = R17
    .reg left = R18
    .reg right = R19
    .reg t = R20

    MUL(x, kx, product)
    ADD(x, kx, sum)
    ADD(sum, a, right)
    MUL(sum, X2, left)
    MUL(right, Z2, right)
    SUB(product, one, t)
    MUL(t, Z2, t)
    MUL(product, X2, product)
    ADD(right, X2, right)
    ADD(right, right, right)
    ADD(left, t, left)
    ADD(right, right, right)
    SQR(left, left)
    MUL(right, product, right)
    XOR(left, right, t)
.endmacro
