/* One operation from start to end in one call. */
#include "curvecard.h"

int curvecard_perform(curvecard *card, const struct curvecard_request *request, uint8_t *first,
                      uint8_t *second)
{
    curvecard_job *job;
    int status = curvecard_job_new(&job, card, request);

    if (status == CC_STATUS_OK)
        status = curvecard_run(card, job);
    if (status == CC_STATUS_OK)
        status = curvecard_job_result(job, first, second);
    curvecard_job_free(job);
    return status;
}

int curvecard_mul(curvecard *card, const curvecard_curve *curve, struct curvecard_number k,
                  const struct curvecard_point *point, uint8_t *x, uint8_t *y)
{
    struct curvecard_request request = {
        .operation = point ? CURVECARD_MUL : CURVECARD_MUL_BASE, .curve = curve, .k = k};

    if (point)
        request.point = *point;
    return curvecard_perform(card, &request, x, y);
}

int curvecard_check(curvecard *card, const curvecard_curve *curve,
                    const struct curvecard_point *point)
{
    const struct curvecard_request request = {
        .operation = CURVECARD_CHECK, .curve = curve, .point = *point};

    return curvecard_perform(card, &request, NULL, NULL);
}

int curvecard_sign(curvecard *card, const curvecard_curve *curve,
                   struct curvecard_number private_key, struct curvecard_number nonce,
                   struct curvecard_number digest, uint8_t *r, uint8_t *s)
{
    const struct curvecard_request request = {.operation = CURVECARD_SIGN,
                                              .curve = curve,
                                              .k = nonce,
                                              .private_key = private_key,
                                              .digest = digest};

    return curvecard_perform(card, &request, r, s);
}

int curvecard_verify(curvecard *card, const curvecard_curve *curve,
                     const struct curvecard_point *public_key, struct curvecard_number digest,
                     const struct curvecard_signature *signature)
{
    const struct curvecard_request request = {.operation = CURVECARD_VERIFY,
                                              .curve = curve,
                                              .point = *public_key,
                                              .digest = digest,
                                              .signature = *signature};

    return curvecard_perform(card, &request, NULL, NULL);
}

int curvecard_xdh(curvecard *card, const curvecard_curve *curve, const uint8_t *k, const uint8_t *u,
                  uint8_t *result)
{
    const size_t size = curvecard_curve_field_bytes(curve);
    const struct curvecard_point point = {.x = {u, size}};

    if (curvecard_curve_parameters(curve)->form != CURVECARD_MONTGOMERY)
        return CURVECARD_E_OPERATION;
    return curvecard_mul(card, curve, (struct curvecard_number){k, size}, u ? &point : NULL, result,
                         NULL);
}
