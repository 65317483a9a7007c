# Proves that the point has the given order, whatever the cofactor: order * P must be infinity.

.macro check_order()
    .reg Z = R8

    LD(order, scalar)
    CALL(ladder)
    SEL(KB, Za, Zd, Z)
    test_zero(Z, Z)
    FAIL(NE, wrong_subgroup)
.endmacro
