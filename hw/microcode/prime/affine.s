# Divides out the denominators, both with one division, and checks that the point is on the curve.
#
# In:  X, Y, ZZ, ZZZ.  Out: the point as plain X and Y, and as x and y.

.subroutine make_affine
    .reg inverse = R11
    .reg t = R12

    MUL(ZZ, ZZZ, inverse)
    MUL(X, ZZZ, X)
    MUL(Y, ZZ, Y)
    AND(ZZ, ZZ, t)
    FAIL(EQ, infinity)
    DIV(inverse, one, inverse)      # plain, as the factors R cancel
    MUL(X, inverse, X)
    MUL(Y, inverse, Y)
    CALL(import_point)
    FAIL(NE, bad_output)
    RET
.endsubroutine

.macro output_point()
    CALL(make_affine)
    ST(X, result_x)
    ST(Y, result_y)
.endmacro
