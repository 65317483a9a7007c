/* One job from start to end in one call. */
#include "job.h"

#include <string.h>

#include <openssl/crypto.h>

int curvecard_run(curvecard *card, curvecard_job *job)
{
    int status = curvecard_submit(card, &job, 1);

    if (status == CC_STATUS_OK)
        status = curvecard_collect(card, &job, 1);
    return status == CC_STATUS_OK ? curvecard_job_status(job) : status;
}

int curvecard_identify(curvecard *card, struct cc_card_info *info, size_t size)
{
    curvecard_job *job;
    int status = job_new(&job, card, (struct cc_job_header){.program = CC_PROGRAM_IDENTIFY});

    if (status == CC_STATUS_OK)
        status = curvecard_run(card, job);
    if (status == CC_STATUS_OK) {
        size_t reported = output_bytes(&job->result);

        memset(info, 0, size);
        memcpy(info, job->outputs, reported < size ? reported : size);
    }
    curvecard_job_free(job);
    return status;
}

static int read_point(const curvecard_job *job, size_t size, uint8_t *x, uint8_t *y)
{
    if (x && curvecard_job_output(job, 0, x, size) != CC_STATUS_OK)
        return CURVECARD_E_PROTOCOL;
    if (y && curvecard_job_output(job, 1, y, size) != CC_STATUS_OK) {
        if (x)
            OPENSSL_cleanse(x, size);
        return CURVECARD_E_PROTOCOL;
    }
    return CC_STATUS_OK;
}

int curvecard_mul(curvecard *card, const curvecard_curve *curve, struct curvecard_number k,
                  const struct curvecard_point *point, uint8_t *x, uint8_t *y)
{
    curvecard_job *job;
    int status = curvecard_job_mul(&job, card, curve, k, point);

    if (status == CC_STATUS_OK)
        status = curvecard_run(card, job);
    if (status == CC_STATUS_OK)
        status = read_point(job, curvecard_curve_field_bytes(curve), x, y);
    curvecard_job_free(job);
    return status;
}

int curvecard_check(curvecard *card, const curvecard_curve *curve,
                    const struct curvecard_point *point)
{
    curvecard_job *job;
    int status = curvecard_job_check(&job, card, curve, point);

    if (status == CC_STATUS_OK)
        status = curvecard_run(card, job);
    curvecard_job_free(job);
    return status;
}
