# Finds the ladder's Z, as N / D, from what the line through S and T says of P:
#     Yp = 2 y Z^3 = Ys - M Xs
#     12 x Z^2 = M^2 - 4 (Xs + Xt)            so N = 6 x Yp, and D = y (M^2 - 4 (Xs + Xt))
#     2 (3x^2 + a) Z^4 = 2 Xs Xt + M Yp       so N = y (2 Xs Xt + M Yp), and D = a Yp, if 3x = 0
# If a is zero too, P has order 3, and multiply.s needs no ladder.
#
# In:  the ladder's outputs.  Out: KP = (x + Xk / Z^2, Yk / 2Z^3) in X, Y, ZZ, ZZZ, scaled by 2N.

.macro coz_recover()
    .reg Yp = R16
    .reg N = R17
    .reg D = R18
    .reg N0 = R19
    .reg D0 = R20
    .reg x6 = R21
    .reg t = R22
    .reg u = R23

    MUL(M, Xs, Yp)
    SQR(M, D)
    MUL(Xs, Xt, N0)
    SEL(KB, Xs, Xt, X)
    SEL(KB, Ys, Yt, Y)
    ADD(Xs, Xt, t)
    ADD(x, x, x6)
    ADD(t, t, t)
    ADD(x6, x, x6)
    ADD(t, t, t)
    SUB(Ys, Yp, Yp)
    SUB(D, t, D)
    MUL(M, Yp, u)
    ADD(N0, N0, N0)
    MUL(y, D, D)
    MUL(a, Yp, D0)
    ADD(N0, u, N0)
    ADD(x6, x6, x6)
    MUL(y, N0, N0)
    MUL(x6, Yp, N)
    SEL(EQ, D0, D, D)
    SEL(EQ, N0, N, N)

    ADD(D, D, t)
    ADD(N, N, N)
    SQR(t, t)
    SQR(N, ZZ)
    MUL(Y, D, Y)
    MUL(X, t, X)
    MUL(x, ZZ, u)
    MUL(ZZ, N, ZZZ)
    MUL(Y, t, Y)
    ADD(X, u, X)
.endmacro
