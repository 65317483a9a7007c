/* Cases whose outcome the host judges. */
#include "harness.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static uint8_t packet[4 * CC_MAX_PACKET_BYTES];

/* Prints the results in hex, and returns their number. */
static unsigned print_results(int fd)
{
    static uint8_t bytes[CC_MAX_PACKET_BYTES];
    ssize_t size = read(fd, bytes, sizeof bytes);
    unsigned count = 0;

    CHECK(size > 0);
    for (ssize_t i = 0; i < size; i++)
        printf("%02x", bytes[i]);
    for (ssize_t at = 0; at < size; count++) {
        struct cc_result_header header;

        memcpy(&header, bytes + at, sizeof header);
        at += CC_BEAT_BYTES * (1 + header.output_count * header.output_beats);
    }
    return count;
}

/* Standard input has packets, each after its size and the number of its results. The output has a
 * line for each. */
CASE(exchange)
{
    int fd = open_node(0);
    uint32_t lead[2];

    while (fread(lead, sizeof lead, 1, stdin) == 1) {
        const size_t size = lead[0];

        CHECK(size <= sizeof packet && fread(packet, 1, size, stdin) == size);
        CHECK(write(fd, packet, size) == (ssize_t)size);
        for (unsigned count = 0; count < lead[1];)
            count += print_results(fd);
        putchar('\n');
    }
    CHECK(sysfs_number("jobs_in_flight") == 0 && events(fd, POLLIN, 0) == 0);
}

/* Writes the job whose bytes come inverted on standard input, and keeps no plain copy. Then, with
 * the result unread, it makes the file named by the argument and waits to be killed. */
CASE(hold_a_secret)
{
    int fd = open_node(0);
    size_t size = fread(packet, 1, sizeof packet, stdin);

    for (size_t i = 0; i < size; i++)
        packet[i] ^= 0xff;
    CHECK(write(fd, packet, size) == (ssize_t)size);
    explicit_bzero(packet, size);
    CHECK(events(fd, POLLIN, -1) == POLLIN && creat(argument, 0600) >= 0);
    pause();
}

/* Installs the microcode named by the argument, with more jobs under way than the card takes. */
CASE(replace_under_load)
{
    enum { JOBS = 100 };
    int fd = open_node(O_NONBLOCK), microcode = open(SYSFS "microcode", O_WRONLY);

    CHECK(write_jobs(fd, 0, JOBS) == JOBS && sysfs_number("jobs_in_flight") > 0);
    CHECK(write(microcode, argument, strlen(argument)) == (ssize_t)strlen(argument));
    for (unsigned i = 0; i < JOBS; i++)
        read_result(fd);
    CHECK(events(fd, POLLIN | POLLOUT, 0) == POLLOUT);
}

/* The file's mode is not the only guard. */
CASE(replace_without_privilege)
{
    int microcode = open(SYSFS "microcode", O_WRONLY);

    CHECK(microcode >= 0 && setuid(65534) == 0);
    FAILS(write(microcode, argument, strlen(argument)), EPERM);
    FAILS(open(SYSFS "microcode", O_WRONLY), EACCES);
}

/* Sleeps as far as the devices do, with jobs in flight. */
CASE(suspend_under_load)
{
    enum { JOBS = 48 };
    int fd = open_node(0), power = open("/sys/power/state", O_WRONLY);

    for (unsigned i = 0; i < JOBS; i++)
        write_job(fd, make_slow_job(i, 255));
    CHECK(write(power, "freeze", 6) == 6);
    for (unsigned i = 0; i < JOBS; i++)
        read_result(fd);
    CHECK(sysfs_number("counters/resent_jobs") > 0 && sysfs_number("counters/resets") == 0);
    puts("all is well"); /* Its exit would wait for the shared folder that it came from. */
}
