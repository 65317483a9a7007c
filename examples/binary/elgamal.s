# ElGamal encryption of a point M to the key Q = dG, with a fresh secret k:
#     C1 = kG        C2 = M + kQ        M = C2 - d C1
#
# The shipped subroutines find their operands by address, so both programs start with the inputs of
# binary_mul_order, and bring each further point to the words x and y.

.include "add.s"

# Loads the point in the words x and y, and checks it. With cofactor 2 the trace proves the
# subgroup, and an order of zero saves the ladder.
.subroutine check_point
    CALL(validate)
    LD(order, scalar)
    AND(scalar, scalar, scalar)
    BEQ(done)
    check_order()
done:
    RET
.endsubroutine

.macro take_point(from_x, from_y)
    LD(from_x, x)
    LD(from_y, y)
    ST(x, x)
    ST(y, y)
    CALL(check_point)
.endmacro

# (kx, ky) = k (x, y)
.macro times_k()
    LD(k, scalar)
    CALL(ladder)
    CALL(recover)
.endmacro

# (x, y) is G.
.program 66 elgamal_encrypt
    .input a, b, excess_mask, align, trace_mask, x, y, sqrt_b, scalar_bits, k, order
    .input key_x, key_y, message_x, message_y
    .public scalar_bits, order
    .output c1_x, c1_y, c2_x, c2_y

    CALL(check_point)
    times_k()
    ST(kx, c1_x)
    ST(ky, c1_y)

    take_point(message_x, message_y)
    take_point(key_x, key_y)
    times_k()
    LD(message_x, x)
    LD(message_y, y)
    CALL(add_points)
    ST(kx, c2_x)
    ST(ky, c2_y)
    END
.endprogram

# (x, y) is C1, and k is d.
.program 67 elgamal_decrypt
    .input a, b, excess_mask, align, trace_mask, x, y, sqrt_b, scalar_bits, k, order
    .input c2_x, c2_y
    .public scalar_bits, order
    .output message_x, message_y
    .data unmask_x, unmask_y

    CALL(check_point)
    times_k()
    ADD(kx, ky, ky)         # -(x, y) = (x, x + y)
    ST(kx, unmask_x)
    ST(ky, unmask_y)

    take_point(c2_x, c2_y)
    LD(unmask_x, kx)
    LD(unmask_y, ky)
    CALL(add_points)
    ST(kx, message_x)
    ST(ky, message_y)
    END
.endprogram
