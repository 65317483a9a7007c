/* Users of the device node, run inside the guest as `cases NAME [ARGUMENT]`. */
#ifndef HARNESS_H
#define HARNESS_H

#include "curvecard_abi.h"

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>

#define NODE "/dev/curvecard0"
#define SYSFS "/sys/class/curvecard/curvecard0/"

/* Defines a case and registers it. A TEST needs no argument, and nothing from the host. */
#define CASE(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void enlist_##name(void)                                   \
    {                                                                                              \
        enlist(#name, name);                                                                       \
    }                                                                                              \
    static void name(void)
#define TEST(name) CASE(name)

#define CHECK(condition) ((condition) ? (void)0 : give_up(__FILE__, __LINE__, #condition))
#define FAILS(call, error) CHECK((call) == -1 && errno == (error))

enum {
    QUEUE_JOBS = 256, /* The documented bound of a file. */
    OPERAND_BYTES = 2 * CC_BEAT_BYTES,
    OPERANDS = sizeof((int[]){CC_BINARY_MUL_OPERANDS}) / sizeof(int),
};

struct job {
    struct cc_job_header header;
    uint8_t operands[OPERANDS][OPERAND_BYTES];
};

struct result {
    struct cc_result_header header;
    uint8_t outputs[CC_BINARY_MUL_OUTPUT_COUNT][OPERAND_BYTES];
};

extern const char *argument;

void enlist(const char *name, void (*run)(void));
_Noreturn void give_up(const char *file, int line, const char *condition);

int open_node(int flags);
/* The events of `wanted` that the file has within the time, and any error. */
int events(int fd, short wanted, int milliseconds);
unsigned long long sysfs_number(const char *name);
/* Runs `run` in a new process. */
int spawn(void run(unsigned), unsigned number);
void expect_success(int pid);

/* A short multiplication from vectors.py, with `number` as its tag. */
struct job make_job(unsigned number);
/* The same result, from a longer ladder. */
struct job make_slow_job(unsigned number, uint8_t steps);
/* Checks that the result is that of job `number`, whatever its tag. */
void check_result(const struct result *result, unsigned number);

void write_job(int fd, struct job job);
/* Writes as many of the `count` jobs from `first` on as one call takes. */
unsigned write_jobs(int fd, unsigned first, unsigned count);
/* Reads one result, checks it against its tag, and returns that. */
unsigned read_result(int fd);
/* Passes `count` jobs from `first` on through a file, at most `depth` at a time. */
void run_jobs(int fd, unsigned first, unsigned count, unsigned depth);

#endif
