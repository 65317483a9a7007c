# A ladder of 11 products a bit for any a and b, after Hamburg, "Faster Montgomery and double-add
# ladders for short Weierstrass curves" (2020).
#
# In:  P = (x, y), and scalar, which stands for K = 2^scalar_bits + scalar.
# Out: KP is S if KB is set, else T; the other is -(K + 1)P.
#
# S is the last step's sum and T the point that it doubled. They lie on one line with P, and share
# a Z that is never computed: Xs = (x(S) - x) Z^2, Ys = 2 y(S) Z^3, and M is 2 Z times the slope.
# A step doubles B, which is S if the key bit has changed and T if not; A is the other point.
#     G  = (Xt - Xs)^2      L = Ys Yt       H = Yb^2        J = Xb G - L
#     Xs' = H L             Xt' = Xb G J + Xa G H           M' = J + Xb G - H
#     Ys' = (Xt' - Xs' - J^2) H             Yt' = Ys' + M' (Xt' - Xs')
# It fails, with Z = 0 for good, if S or T is ever infinity. multiply.s keeps clear of that.
#
# The order of the instructions keeps a lone job's stalls short. A step leaves Yt as Ys + rise.

.reg Xs = R11
.reg Ys = R12
.reg Xt = R13
.reg Yt = R14
.reg M = R15

.macro coz_ladder()
    .reg G = R16
    .reg rise = R17     # Yt - Ys
    .reg run = R18      # Xt - Xs
    .reg Xa = R19
    .reg Xb = R20
    .reg H = R21
    .reg L = R22
    .reg J = R23
    .reg t = R24
    .reg u = R25

    # T = P and S = -2P, on the tangent at P, with Z = 2y.
    ADD(y, y, u)
    SQR(x, t)
    SQR(u, u)
    ADD(t, t, M)
    ADD(t, a, t)
    MUL(x, u, L)
    ADD(M, t, t)
    SQR(u, Yt)
    SQR(t, H)
    ADD(t, t, M)
    ADD(L, L, run)
    ADD(run, L, run)
    SUB(run, H, run)
    MUL(M, run, rise)
    SQR(run, G)
    SUB(zero, run, Xs)
    LDI(0, Xt)
    LD(scalar_bits, t)
    SUB(Yt, rise, Ys)

    LOOP(t)
        BIT(scalar)
        SEL(KX, Xs, Xt, Xb)
        MUL(Xb, G, Xb)
        ADD(Ys, rise, Yt)
        MUL(Ys, Yt, L)
        SQS(KX, Ys, Yt, H)
        SEL(KX, Xt, Xs, Xa)
        MUL(Xa, G, Xa)
        SUB(Xb, L, J)
        MUL(Xb, J, t)
        MUL(Xa, H, Xt)
        ADD(J, Xb, M)
        MUL(H, L, Xs)
        SQR(J, u)
        SUB(M, H, M)
        ADD(Xt, t, Xt)
        SUB(Xt, Xs, run)
        SQR(run, G)
        SUB(run, u, u)
        MUL(M, run, rise)
        MUL(u, H, Ys)
    ENDLOOP
    ADD(Ys, rise, Yt)
.endmacro
