/* libcurvecard: curves, jobs, and one descriptor to a card. The manual is docs/library.md. */
#ifndef CURVECARD_H
#define CURVECARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <openssl/ec.h>

#include "curvecard_abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Statuses ----
 *
 * A function that returns int returns a status: CC_STATUS_OK (zero), another `enum cc_status`
 * (positive: a verdict on the job), or one of these (negative: there is no verdict).
 */

/* X(value, NAME, name, text) */
#define CURVECARD_ERRORS(X)                                                                        \
    X(-1, MEMORY, "memory", "out of memory")                                                       \
    X(-2, OPENSSL, "openssl", "a call to OpenSSL failed")                                          \
    X(-3, ARGUMENT, "argument", "a function was called with an invalid argument")                  \
    X(-4, PENDING, "pending", "the job has not been collected yet")                                \
    X(-5, SCALAR, "scalar", "the scalar has too many bits for the curve")                          \
    X(-16, UNAVAILABLE, "unavailable", "the card cannot be opened")                                \
    X(-17, DISCONNECTED, "disconnected", "the card went away")                                     \
    X(-18, TIMEOUT, "timeout", "the card did not answer in time")                                  \
    X(-19, PROTOCOL, "protocol", "the card's answer is malformed or has another ABI version")      \
    X(-20, FORKED, "forked", "the job belongs to the parent process")                              \
    X(-32, UNKNOWN_CURVE, "unknown_curve", "no curve has this name")                               \
    X(-33, PRIME_CURVE, "prime_curve", "curves over prime fields are not served")                  \
    X(-34, WIDE_FIELD, "wide_field", "the field is too wide: its degree is above 255")             \
    X(-35, SMALL_FIELD, "small_field", "the polynomial's degree is below 2")                       \
    X(-36, REDUCIBLE, "reducible", "the polynomial is reducible")                                  \
    X(-37, COEFFICIENT, "coefficient", "a or b is out of range for the field")                     \
    X(-38, SINGULAR, "singular", "the curve is singular: b is zero")                               \
    X(-39, GENERATOR, "generator", "the generator is not on the curve")                            \
    X(-40, NO_GENERATOR, "no_generator", "the curve has no generator")                             \
    X(-41, COMPOSITE_ORDER, "composite_order", "the order is not an odd prime")                    \
    X(-42, ORDER, "order", "the order is wrong for this curve or generator")                       \
    X(-43, COFACTOR, "cofactor", "the cofactor does not fit the order and the curve")

enum curvecard_error {
#define CURVECARD_ENUMERATOR(value, NAME, name, text) CURVECARD_E_##NAME = value,
    CURVECARD_ERRORS(CURVECARD_ENUMERATOR)
#undef CURVECARD_ENUMERATOR
};

/* An identifier ("not_on_curve") and a phrase for people. Never NULL. */
const char *curvecard_status_name(int status);
const char *curvecard_status_text(int status);

/* ---- Numbers ---- */

/* Big-endian, with any number of leading zeros. Bit i of a polynomial belongs to t^i. */
struct curvecard_number {
    const uint8_t *bytes;
    size_t size;
};

struct curvecard_point {
    struct curvecard_number x, y;
};

/* ---- Curves ----
 *
 * Making a curve validates it and derives its constants, which takes milliseconds: keep it.
 * It never changes, belongs to no card, and may be shared by threads and across fork.
 * `libctx` is used during the call only, and needs a provider of random numbers. No other
 * function of this library touches a library context.
 */
typedef struct curvecard_curve curvecard_curve;

/* y^2 + xy = x^3 + ax^2 + b. Leave `bytes` NULL in what is not known. */
struct curvecard_binary_parameters {
    struct curvecard_number polynomial, a, b;
    struct curvecard_point generator; /* Optional. */
    struct curvecard_number order;    /* Optional; without it no subgroup is checked. */
    struct curvecard_number cofactor; /* Optional where the order determines it. */
};

/* OpenSSL's and NIST's names, in any letter case. */
int curvecard_curve_from_name(curvecard_curve **curve, OSSL_LIB_CTX *libctx, const char *name);
int curvecard_curve_from_group(curvecard_curve **curve, OSSL_LIB_CTX *libctx,
                               const EC_GROUP *group);
int curvecard_curve_from_binary(curvecard_curve **curve, OSSL_LIB_CTX *libctx,
                                const struct curvecard_binary_parameters *parameters);
void curvecard_curve_free(curvecard_curve *curve);

/* OpenSSL's NID for a name as above, whether or not the curve is served; else NID_undef. */
int curvecard_curve_nid(const char *name);

unsigned curvecard_curve_field_bits(const curvecard_curve *curve);
/* Bytes in a coordinate of a result. */
size_t curvecard_curve_field_bytes(const curvecard_curve *curve);
/* Most bits in a scalar: those of the order, or the field's plus one if it is not known. */
unsigned curvecard_curve_scalar_bits(const curvecard_curve *curve);
/* A point that passes the curve's checks: the generator if there is one. */
int curvecard_curve_sample_point(const curvecard_curve *curve, uint8_t *x, uint8_t *y);

/* ---- Cards ----
 *
 * A handle may be shared by threads. It connects at first use, and again at the first use after
 * a fork or after the card went away. With CURVECARD_E_UNAVAILABLE, errno has the cause.
 */
typedef struct curvecard curvecard;

/* `path` is a socket or a device node; NULL means $CURVECARD_DEVICE, or else /dev/curvecard0. */
int curvecard_open(curvecard **card, const char *path);
/* Connects now, say before dropping privileges, and does not wait for the card. A pthread_atfork
 * child handler may call this if it was registered after the first curvecard_open(). */
int curvecard_connect(curvecard *card);
/* Free the card's jobs first. */
void curvecard_close(curvecard *card);

/* How long a job waits once all earlier ones are answered. Zero, the default, scales it with the
 * card's speed and load. */
void curvecard_set_timeout(curvecard *card, unsigned milliseconds);
/* Keeps later jobs off the named path. */
void curvecard_set_generic(curvecard *card, bool generic);

/* What the card is, and its counters now. `size` is sizeof(*info). */
int curvecard_identify(curvecard *card, struct cc_card_info *info, size_t size);

/* How a card of this description would reduce in the curve's field, or why it cannot. */
int curvecard_curve_path(const curvecard_curve *curve, const struct cc_card_info *info,
                         bool generic, enum cc_path *path);
/* What the curve gives a job on that path, for curvecard_job_raw(); x and y are the sample point.
 * `size` is that of the job's operands. CURVECARD_E_ARGUMENT if the curve has no such operand, or
 * if no job on it has that size. */
int curvecard_curve_operand(const curvecard_curve *curve, enum cc_path path,
                            enum cc_operand operand, uint8_t *bytes, size_t size);

/* ---- Blocking calls ----
 *
 * A NULL `point` is the curve's generator. `x` and `y` get curvecard_curve_field_bytes() each, on
 * CC_STATUS_OK only; either may be NULL.
 */

/* Checks the point for range, curve and subgroup, and multiplies it by k. */
int curvecard_mul(curvecard *card, const curvecard_curve *curve, struct curvecard_number k,
                  const struct curvecard_point *point, uint8_t *x, uint8_t *y);
/* The checks alone. */
int curvecard_check(curvecard *card, const curvecard_curve *curve,
                    const struct curvecard_point *point);

/* The same verdicts and results from the CPU, in constant time, but slower than OpenSSL. They
 * are for curves that an EC_GROUP cannot hold. */
int curvecard_software_mul(const curvecard_curve *curve, struct curvecard_number k,
                           const struct curvecard_point *point, uint8_t *x, uint8_t *y);
int curvecard_software_check(const curvecard_curve *curve, const struct curvecard_point *point);

/* ---- Jobs ----
 *
 * A job copies its inputs, is submitted once, and is used by one thread at a time.
 */
typedef struct curvecard_job curvecard_job;

int curvecard_job_mul(curvecard_job **job, curvecard *card, const curvecard_curve *curve,
                      struct curvecard_number k, const struct curvecard_point *point);
int curvecard_job_check(curvecard_job **job, curvecard *card, const curvecard_curve *curve,
                        const struct curvecard_point *point);
/* Any program. `operands` start with the field constants; each is padded to `operand_beats`. */
int curvecard_job_raw(curvecard_job **job, curvecard *card, uint8_t program, uint16_t field,
                      uint8_t operand_beats, const struct curvecard_number operands[],
                      size_t operand_count);
/* Wipes the job. If it is still on the card, its result will be dropped. */
void curvecard_job_free(curvecard_job *job);

/* Returns when the card has taken the jobs, or they have failed. On an error none was sent. */
int curvecard_submit(curvecard *card, curvecard_job *const jobs[], size_t count);
/* Returns when each of these submitted jobs has its status. */
int curvecard_collect(curvecard *card, curvecard_job *const jobs[], size_t count);
/* Submits and collects one job, and returns its status. */
int curvecard_run(curvecard *card, curvecard_job *job);

int curvecard_job_status(const curvecard_job *job);
uint32_t curvecard_job_cycles(const curvecard_job *job);
/* Zero unless the status is CC_STATUS_OK. A multiplication has two outputs, x and y. */
size_t curvecard_job_output_count(const curvecard_job *job);
/* Writes an output as a big-endian number of `size` bytes. */
int curvecard_job_output(const curvecard_job *job, size_t index, uint8_t *bytes, size_t size);

#ifdef __cplusplus
}
#endif

#endif
