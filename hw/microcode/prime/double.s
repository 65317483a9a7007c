# Doubling, in the XYZZ coordinates of the Explicit-Formulas Database. With M = 3 X^2 + a ZZ^2:
#     V = (2Y)^2        W = 2Y V        S = X V
#     X' = M^2 - 2S     Y' = M (S - X') - W Y       ZZ' = V ZZ      ZZZ' = W ZZZ

# Doublings and additions leave their last subtraction to settle_y, so that other work can fill the
# wait for its operands. They use R11 to R17.
.reg Y_owed = R11

.macro settle_y(Y)
    SUB(Y, Y_owed, Y)
.endmacro

# Takes U = 2Y, V and M. Leaves W in U.
.macro finish_double(X, Y, U, V, M)
    .reg S = R12
    .reg t = R13

    MUL(X, V, S)
    MUL(U, V, U)
    SQR(M, X)
    ADD(S, S, t)
    MUL(U, Y, Y_owed)
    SUB(X, t, X)
    SUB(S, X, t)
    MUL(M, t, Y)
.endmacro

# For a = -3, where M = 3 (X - ZZ)(X + ZZ).
.macro double_a3()
    .reg U = R14
    .reg V = R15
    .reg M = R16
    .reg t = R17

    SUB(X, ZZ, M)
    ADD(X, ZZ, t)
    ADD(Y, Y, U)
    MUL(M, t, M)
    SQR(U, V)
    ADD(M, M, t)
    ADD(M, t, M)
    finish_double(X, Y, U, V, M)
    MUL(ZZ, V, ZZ)
    MUL(ZZZ, U, ZZZ)
.endmacro

# Twice (x, y), for any a.
.macro double_affine(X, Y, ZZ, ZZZ)
    .reg M = R14
    .reg t = R15

    ADD(y, y, ZZZ)
    SQR(x, t)
    SQR(ZZZ, ZZ)
    MOV(x, X)
    MOV(y, Y)
    ADD(t, t, M)
    ADD(t, a, t)
    ADD(M, t, M)
    finish_double(X, Y, ZZZ, ZZ, M)
.endmacro
