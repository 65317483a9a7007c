#ifndef CURVECARD_CURVE_H
#define CURVECARD_CURVE_H

#include "field.h"

struct point {
    bits x, y;
};

enum subgroup_proof {
    PROOF_NONE,  /* The order is not known. */
    PROOF_TRACE, /* Cofactor 2: the subgroup is the points with Tr(x) = Tr(a). */
    PROOF_ORDER, /* A multiplication by the order. */
};

struct curvecard_curve {
    struct field field;
    bits a, b, sqrt_b;
    bits order;
    enum subgroup_proof proof;
    unsigned scalar_bits;
    bool has_generator;
    struct point sample; /* The generator, if there is one. x is zero if no point will do. */

    /* What jobs need beside the above; abi.toml defines the operands. */
    bits fold, quotient, align;
    uint32_t named_field; /* Its bit of card_info.named_fields, or zero. */
    enum cc_path generic_path;
    uint8_t operand_beats;
};

/* point.c */
bool point_load(struct point *point, const struct curvecard_point *from, unsigned max_bits);
void point_store(const curvecard_curve *curve, const struct point *point, uint8_t *x, uint8_t *y);
bool point_is_on_curve(const curvecard_curve *curve, const struct point *point);
/* Finds a point with this x, which is not zero. */
bool point_lift(const curvecard_curve *curve, bits x, struct point *point);
/* In time that does not depend on k. Returns false if the result is infinity. */
bool point_multiply(const curvecard_curve *curve, bits k, unsigned k_bits,
                    const struct point *point, struct point *result);
bool point_has_curve_order(const curvecard_curve *curve, const struct point *point);

/* subgroup.c: checks the order and cofactor, and sets order, proof, scalar_bits and sample. */
int subgroup_init(curvecard_curve *curve, OSSL_LIB_CTX *libctx,
                  const struct curvecard_binary_parameters *parameters);

/* binary_job.c: sets what jobs need. */
void derive_job_constants(curvecard_curve *curve);

#endif
