# The steps of a verification before and after u1 G, which comes from a ladder or from a table.

# In: Q in x and y.  Out: u2 Q in two data words, and u1 in `scalar`.
.macro multiply_public_key(half_x, half_y)
    .data u1

    split_signature(u1)
    CALL(multiply_in_subgroup)
    CALL(make_affine)
    ST(x, half_x)
    ST(y, half_y)
    LD(u1, scalar)
.endmacro

# In: u1 G in X, Y, ZZ, ZZZ.
.macro judge_sum(half_x, half_y)
    .reg t = R11

    LD(half_x, x)
    LD(half_y, y)
    CALL(add_any)
    AND(ZZ, ZZ, t)
    FAIL(EQ, bad_signature)
    CALL(make_affine)
    compare_with_r(X)
.endmacro
