# Montgomery's ladder on x alone, after López and Dahab, "Fast multiplication on elliptic curves
# over GF(2^m) without precomputation" (1999).
#
# In:  x, scalar.  Out: kP = (Xa : Za) if KB is set, else (Xd : Zd); the other is (k + 1)P.
#
# It starts from infinity and P, so leading zeros cost what any bit costs. The sum is the same
# whichever point is doubled, so nothing is swapped: a step doubles the sum if the key bit has
# changed, and the doubled point again if it has not.
#     Za' = (Xa Zd + Xd Za)^2             Zd' = X^2 Z^2
#     Xa' = x Za' + (Xa Zd)(Xd Za)        Xd' = (X^2 + sqrt(b) Z^2)^2

.subroutine ladder
    .reg sqrt_b = R8
    .reg T1 = R9
    .reg T2 = R10
    .reg XX = R11
    .reg ZZ = R12
    .reg U = R13
    .reg V = R14
    .reg W = R15

    LD(scalar_bits, T1)
    LD(sqrt_b, sqrt_b)
    LDI(1, Xd)
    LDI(0, Zd)
    MOV(x, U)
    LDI(0, V)
    LDI(1, Za)

    LOOP(T1)
        BIT(scalar)
        ADD(U, V, Xa)
        MUL(Xd, Za, T2)
        MUL(Xa, Zd, T1)
        SQS(KX, Za, Zd, ZZ)
        SQS(KX, Xa, Xd, XX)
        MUL(ZZ, sqrt_b, W)
        ADD(T1, T2, Za)
        SQR(Za, Za)
        MUL(T1, T2, V)
        ADD(W, XX, W)
        MUL(x, Za, U)
        SQR(W, Xd)
        MUL(XX, ZZ, Zd)
    ENDLOOP
    ADD(U, V, Xa)
    RET
.endsubroutine
