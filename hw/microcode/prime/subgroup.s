# If the job asks for it, proves that the point has the given order: order * P must be infinity.

.macro check_order_if_asked()
    LD(prove_order, steps)
    AND(steps, steps, steps)
    BEQ(done)
    LD(order, scalar)
    LD(scalar_bits, steps)
    start_complete_ladder()
    CALL(complete_ladder)
    AND(Z1, Z1, Z1)
    FAIL(NE, wrong_subgroup)
done:
.endmacro
