/* Jobs on binary curves: the constants of abi.toml, the choice of program, and the operands. */
#include "card.h"
#include "curve.h"
#include "job.h"

#include <string.h>

enum { BEAT_BITS = 8 * CC_BEAT_BYTES };

_Static_assert(BEAT_BITS > CC_DIGIT_BITS, "the quotient fits the narrowest operand");
_Static_assert(BITS_MAX % BEAT_BITS == 0, "`bits` holds the widest operand");

struct program {
    uint8_t id, output_count, operand_count;
    uint8_t operands[CC_OPERAND_KINDS];
};

#define PROGRAM(NAME)                                                                              \
    {                                                                                              \
        .id = CC_PROGRAM_##NAME, .output_count = CC_##NAME##_OUTPUT_COUNT,                         \
        .operand_count = sizeof(uint8_t[]){CC_##NAME##_OPERANDS},                                  \
        .operands = {CC_##NAME##_OPERANDS},                                                        \
    }

static const struct program mul = PROGRAM(BINARY_MUL);
static const struct program mul_order = PROGRAM(BINARY_MUL_ORDER);
static const struct program check = PROGRAM(BINARY_CHECK);
static const struct program check_order = PROGRAM(BINARY_CHECK_ORDER);

/* `exponents` fall to zero. */
static bits polynomial_of(const unsigned exponents[])
{
    bits polynomial = bits_of(1);

    for (; *exponents != 0; exponents++)
        bits_set(&polynomial, *exponents, true);
    return polynomial;
}

static uint32_t named_field_bit(bits polynomial)
{
#define MATCH(bit, name, ...)                                                                      \
    if (bits_equal(polynomial, polynomial_of((const unsigned[]){__VA_ARGS__})))                    \
        return UINT32_C(1) << (bit);
    CC_NAMED_FIELDS(MATCH)
    return 0;
}

void derive_job_constants(curvecard_curve *curve)
{
    const unsigned m = curve->field.degree;
    const bits tail =
        bits_xor(curve->field.polynomial, bits_xor(bits_from(m), bits_from(m + 1))); /* M - t^m */
    const unsigned second_exponent = bits_length(tail) - 1;

    curve->fold = tail;
    curve->align = bits_of(1);
    for (unsigned n = m; n % CC_DIGIT_BITS != 0; n++) {
        curve->fold = bits_shift_left(curve->fold);
        curve->align = bits_shift_left(curve->align);
    }
    curve->quotient = field_quotient_of_power(&curve->field, m + CC_DIGIT_BITS);
    curve->named_field = named_field_bit(curve->field.polynomial);
    curve->generic_path = m - second_exponent >= CC_DIGIT_BITS ? CC_PATH_SPARSE : CC_PATH_DENSE;
    curve->operand_beats = (uint8_t)(m / BEAT_BITS + 1); /* M and k have up to m + 1 bits. */
}

int curvecard_curve_path(const curvecard_curve *curve, const struct cc_card_info *info,
                         bool generic, enum cc_path *path)
{
    if (!(info->units >> CC_UNIT_BINARY & 1))
        return CC_STATUS_BAD_FIELD;
    if (curve->operand_beats * BEAT_BITS > info->width)
        return CC_STATUS_TOO_WIDE;
    bool named = !generic && (info->named_fields & curve->named_field);
    *path = named ? CC_PATH_NAMED : curve->generic_path;
    return CC_STATUS_OK;
}

struct operands {
    bits of[CC_OPERAND_KINDS];
};

static struct operands operands_for(const curvecard_curve *curve, enum cc_path path,
                                    const struct point *point, bits k)
{
    return (struct operands){{
        [CC_OPERAND_MODULUS] = curve->field.polynomial,
        [CC_OPERAND_FOLD] = curve->fold,
        [CC_OPERAND_QUOTIENT] = curve->quotient,
        [CC_OPERAND_A] = curve->a,
        [CC_OPERAND_B] = curve->b,
        [CC_OPERAND_SQRT_B] = curve->sqrt_b,
        [CC_OPERAND_EXCESS_MASK] = bits_from(curve->field.degree),
        [CC_OPERAND_ALIGN] = path == CC_PATH_NAMED ? bits_of(1) : curve->align,
        [CC_OPERAND_TRACE_MASK] = bits_if(curve->proof == PROOF_TRACE, curve->field.trace_mask),
        [CC_OPERAND_X] = point->x,
        [CC_OPERAND_Y] = point->y,
        [CC_OPERAND_K] = k,
        [CC_OPERAND_SCALAR_BITS] = bits_of(curve->scalar_bits),
        [CC_OPERAND_ORDER] = curve->order,
    }};
}

int curvecard_curve_operand(const curvecard_curve *curve, enum cc_path path,
                            enum cc_operand operand, uint8_t *bytes, size_t size)
{
    if ((unsigned)operand >= CC_OPERAND_KINDS || operand == CC_OPERAND_K ||
        operand == CC_OPERAND_RESULT_X || operand == CC_OPERAND_RESULT_Y ||
        (operand == CC_OPERAND_ORDER && curve->proof == PROOF_NONE) ||
        size < (size_t)curve->operand_beats * CC_BEAT_BYTES || size > BITS_BYTES)
        return CURVECARD_E_ARGUMENT;
    if ((operand == CC_OPERAND_X || operand == CC_OPERAND_Y) && bits_is_zero(curve->sample.x))
        return CURVECARD_E_NO_GENERATOR;
    const struct operands operands = operands_for(curve, path, &curve->sample, bits_of(0));

    bytes_to_big_endian(bytes, size, (const uint8_t *)&operands.of[operand], size);
    return CC_STATUS_OK;
}

static int encode(curvecard_job **job, curvecard *card, const curvecard_curve *curve,
                  const struct program *program, enum cc_path path, const struct point *point,
                  bits k)
{
    const struct operands operands = operands_for(curve, path, point, k);
    const struct cc_job_header header = {
        .program = program->id,
        .field = (uint16_t)(path << CC_FIELD_DEGREE_BITS | curve->field.degree),
        .operand_count = program->operand_count,
        .operand_beats = curve->operand_beats,
    };
    const size_t size = (size_t)curve->operand_beats * CC_BEAT_BYTES;
    int status = job_new(job, card, header);

    if (status != CC_STATUS_OK)
        return status;
    (*job)->expected_outputs = program->output_count;
    for (size_t i = 0; i < program->operand_count; i++)
        memcpy((*job)->operands + i * size, &operands.of[program->operands[i]], size);
    return CC_STATUS_OK;
}

__attribute__((noinline)) static int make_job(curvecard_job **job, curvecard *card,
                                              const curvecard_curve *curve,
                                              const struct program *program,
                                              struct curvecard_number k,
                                              const struct curvecard_point *point)
{
    struct point loaded = curve->sample;
    struct cc_card_info info;
    enum cc_path path;
    bool generic;
    bits scalar;

    *job = NULL;
    if (!bits_load(&scalar, k, curve->scalar_bits))
        return CURVECARD_E_SCALAR;
    if (!point && !curve->has_generator)
        return CURVECARD_E_NO_GENERATOR;
    /* The card checks the range of whatever a record can carry. */
    if (point && !point_load(&loaded, point, curve->operand_beats * BEAT_BITS))
        return CC_STATUS_OUT_OF_RANGE;
    int status = card_describe(card, &info, &generic);
    if (status == CC_STATUS_OK)
        status = curvecard_curve_path(curve, &info, generic, &path);
    if (status == CC_STATUS_OK)
        status = encode(job, card, curve, program, path, &loaded, scalar);
    return status;
}

/* The generator's order was proved when the curve was made. */
static bool needs_order_proof(const curvecard_curve *curve, const struct curvecard_point *point)
{
    return point && curve->proof == PROOF_ORDER;
}

int curvecard_job_mul(curvecard_job **job, curvecard *card, const curvecard_curve *curve,
                      struct curvecard_number k, const struct curvecard_point *point)
{
    const struct program *program = needs_order_proof(curve, point) ? &mul_order : &mul;
    int status = make_job(job, card, curve, program, k, point);

    wipe_stack();
    return status;
}

int curvecard_job_check(curvecard_job **job, curvecard *card, const curvecard_curve *curve,
                        const struct curvecard_point *point)
{
    const struct program *program = needs_order_proof(curve, point) ? &check_order : &check;

    return make_job(job, card, curve, program, (struct curvecard_number){0}, point);
}
