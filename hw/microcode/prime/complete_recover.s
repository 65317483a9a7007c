# Finds the y of kP from the x of P, kP and (k + 1)P, as Brier and Joye do:
#     y1 = (2b + (a + x x1)(x + x1) - x2 (x - x1)^2) / 2y
#
# In:  x, y, and the complete ladder's points.  Out: X, Y, ZZ, ZZZ, for make_affine only.

.macro complete_recover()
    .reg xZ1 = R15
    .reg Z1Z1 = R16
    .reg t = R17
    .reg u = R18
    .reg v = R19

    MUL(x, Z1, xZ1)
    MUL(a, Z1, t)
    MUL(x, X1, u)
    SQR(Z1, Z1Z1)
    MUL(y, Z2, ZZZ)
    SUB(xZ1, X1, v)
    ADD(t, u, t)
    ADD(xZ1, X1, u)
    SQR(v, v)
    MUL(t, u, t)
    ADD(Z1Z1, Z1Z1, Z1Z1)
    MUL(b, Z1Z1, u)
    MUL(ZZZ, Z1Z1, ZZZ)
    MUL(X2, v, v)
    ADD(t, u, t)
    MUL(t, Z2, t)
    MOV(X1, X)
    MOV(Z1, ZZ)
    SUB(t, v, Y)

    # If (k + 1)P is infinity, kP is -P. That takes in y = 0, unless kP is infinity itself.
    SUB(zero, y, t)
    AND(Z2, Z2, u)
    take_if_equal(x, t)
.endmacro
