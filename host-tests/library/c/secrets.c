/* A scalar is left neither on the heap nor on the stack. */
#include "harness.h"
#include "mock.h"

#include <malloc.h>

/* It reads the same in either byte order, and at any offset. */
enum { SECRET_BYTE = 0xa7, TELLING_BYTES = 8 };

static uint8_t secret[20];
static bool watching;
static size_t blocks_watched;

static bool holds_secret(const volatile uint8_t *bytes, size_t size)
{
    size_t run = 0;

    for (size_t i = 0; i < size && run < TELLING_BYTES; i++)
        run = bytes[i] == SECRET_BYTE ? run + 1 : 0;
    return run == TELLING_BYTES;
}

static struct curvecard_number secret_scalar(void)
{
    for (size_t i = 0; i < sizeof secret; i++)
        ((volatile uint8_t *)secret)[i] = SECRET_BYTE;
    return (struct curvecard_number){secret, sizeof secret};
}

void __real_free(void *block);
void __wrap_free(void *block);

void __wrap_free(void *block)
{
    if (watching && block) {
        CHECK(!holds_secret(block, malloc_usable_size(block)));
        blocks_watched++;
    }
    __real_free(block);
}

/* The mock sends the scalar back, so it passes through the result's buffers too. */
TEST(freed_memory_holds_no_secret)
{
    curvecard_curve *curve;
    curvecard_job *unsent, *given_up, *finished;

    mock_serve(0);
    curvecard *card = open_card();
    OK(curvecard_curve_from_name(&curve, NULL, "sect233r1"));
    watching = true;
    OK(curvecard_job_mul(&unsent, card, curve, secret_scalar(), NULL));
    OK(curvecard_job_mul(&given_up, card, curve, secret_scalar(), NULL));
    OK(curvecard_job_mul(&finished, card, curve, secret_scalar(), NULL));
    curvecard_job_free(unsent);
    OK(curvecard_submit(card, &given_up, 1));
    curvecard_job_free(given_up);
    OK(curvecard_run(card, finished));
    curvecard_job_free(finished);
    curvecard_close(card);
    CHECK(blocks_watched >= 5);
    curvecard_curve_free(curve);
}

__attribute__((noinline, no_sanitize("address"))) static bool stack_holds_secret(void)
{
    uint8_t stack[32768];

    __asm__ volatile("" : "=m"(stack)); /* What earlier calls left here is the point. */
    return holds_secret(stack, sizeof stack);
}

TEST(the_stack_holds_no_secret)
{
    curvecard_curve *curve;
    curvecard_job *job;

    mock_serve(0);
    curvecard *card = open_card();
    OK(curvecard_curve_from_name(&curve, NULL, "sect233r1"));
    OK(curvecard_job_mul(&job, card, curve, secret_scalar(), NULL));
    CHECK(!stack_holds_secret());
    OK(curvecard_software_mul(curve, secret_scalar(), NULL, NULL, NULL));
    CHECK(!stack_holds_secret());
    curvecard_job_free(job);
    curvecard_close(card);
    curvecard_curve_free(curve);
}
