/* Jobs with known results, which the host has put into a file. */
#include "harness.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    PACKET_JOBS = CC_MAX_PACKET_BYTES / sizeof(struct job),
    LOADING_STEPS = 48, /* So that the card is slower than the emulated CPU, and jobs queue. */
};

struct vector {
    struct job job;
    struct result result;
};

static const struct vector *vector(unsigned number)
{
    static struct vector vectors[256];
    static size_t count;

    if (!count) {
        int fd = open("/tmp/vectors", O_RDONLY);
        ssize_t size = read(fd, vectors, sizeof vectors);

        CHECK(size > 0 && size % sizeof *vectors == 0 && close(fd) == 0);
        count = (size_t)size / sizeof *vectors;
    }
    return &vectors[number % count];
}

struct job make_job(unsigned number)
{
    struct job job = vector(number)->job;

    job.header.tag = number;
    return job;
}

struct job make_slow_job(unsigned number, uint8_t steps)
{
    static const int order[] = {CC_BINARY_MUL_OPERANDS};
    struct job job = make_job(number);

    for (size_t i = 0; i < OPERANDS; i++)
        if (order[i] == CC_OPERAND_SCALAR_BITS)
            job.operands[i][0] = steps;
    return job;
}

void check_result(const struct result *result, unsigned number)
{
    struct result expected = vector(number)->result;

    expected.header.tag = result->header.tag;
    expected.header.cycles = result->header.cycles;
    if (result->header.status != CC_STATUS_OK)
        fprintf(stderr, "job %u has status %u\n", number, result->header.status);
    CHECK(memcmp(result, &expected, sizeof expected) == 0);
}

void write_job(int fd, struct job job)
{
    CHECK(write(fd, &job, sizeof job) == sizeof job);
}

unsigned write_jobs(int fd, unsigned first, unsigned count)
{
    struct job packet[PACKET_JOBS];

    count = count < PACKET_JOBS ? count : PACKET_JOBS;
    for (unsigned i = 0; i < count; i++)
        packet[i] = make_job(first + i);
    ssize_t size = write(fd, packet, count * sizeof *packet);
    CHECK(size > 0 && size % sizeof *packet == 0);
    return (unsigned)((size_t)size / sizeof *packet);
}

unsigned read_result(int fd)
{
    struct result result;

    CHECK(read(fd, &result, sizeof result) == sizeof result);
    check_result(&result, (unsigned)result.header.tag);
    return (unsigned)result.header.tag;
}

void run_jobs(int fd, unsigned first, unsigned count, unsigned depth)
{
    bool *answered = calloc(count, sizeof *answered);
    unsigned sent = 0;

    CHECK(answered);
    for (unsigned received = 0; received < count; received++) {
        /* One job a call, so that any batching is the driver's. */
        for (; sent < count && sent - received < depth; sent++)
            write_job(fd, make_slow_job(first + sent, LOADING_STEPS));
        unsigned index = read_result(fd) - first;
        CHECK(index < sent && !answered[index]);
        answered[index] = true;
    }
    free(answered);
}
