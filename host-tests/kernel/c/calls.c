/* What the system calls do on one file. */
#include "curvecard_ioctl.h"
#include "harness.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <unistd.h>

/* The start of a page that cannot be touched, after one that can. */
static char *edge_of_memory(void)
{
    const size_t page = (size_t)getpagesize();
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    CHECK(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
    return pages + page;
}

static void await_idle_card(void)
{
    while (sysfs_number("jobs_in_flight"))
        usleep(5000);
}

static void expect_no_result(int fd)
{
    await_idle_card();
    CHECK(events(fd, POLLIN, 0) == 0);
}

TEST(a_write_stops_at_a_bad_pointer)
{
    const struct job jobs[2] = {make_job(1), make_job(2)};
    char *edge = edge_of_memory();
    int fd = open_node(0);

    /* Often enough to use up the file, if a failed write kept its place. */
    for (int i = 0; i <= QUEUE_JOBS; i++)
        FAILS(write(fd, edge, sizeof *jobs), EFAULT);
    for (size_t good = 8; good < sizeof *jobs; good += 100)
        FAILS(write(fd, memcpy(edge - good, jobs, good), sizeof *jobs), EFAULT);
    expect_no_result(fd);

    size_t good = sizeof jobs - 1;
    CHECK(write(fd, memcpy(edge - good, jobs, good), sizeof jobs) == sizeof *jobs);
    CHECK(read_result(fd) == 1);
    expect_no_result(fd);
}

TEST(a_read_into_a_bad_pointer_loses_nothing)
{
    char *edge = edge_of_memory();
    struct result first;
    int fd = open_node(0);

    CHECK(write_jobs(fd, 1, 2) == 2);
    await_idle_card();
    FAILS(read(fd, edge, 2 * sizeof first), EFAULT);
    FAILS(read(fd, edge - 20, 2 * sizeof first), EFAULT);

    char *buffer = edge - sizeof first - 20;
    CHECK(read(fd, buffer, 2 * sizeof first) == sizeof first);
    memcpy(&first, buffer, sizeof first);
    check_result(&first, (unsigned)first.header.tag);
    CHECK(first.header.tag + read_result(fd) == 1 + 2);
    expect_no_result(fd);
}

TEST(a_read_gives_whole_results_only)
{
    struct result results[5];
    int fd = open_node(0);

    CHECK(write_jobs(fd, 0, 4) == 4);
    await_idle_card();
    CHECK(read(fd, results, 0) == 0);
    FAILS(read(fd, results, 1), EMSGSIZE);
    FAILS(read(fd, results, sizeof *results - 1), EMSGSIZE);
    CHECK(read(fd, results, 2 * sizeof *results - 1) == sizeof *results);
    CHECK(read(fd, results + 1, 4 * sizeof *results) == 3 * sizeof *results);

    unsigned seen = 0;
    for (int i = 0; i < 4; i++) {
        check_result(&results[i], (unsigned)results[i].header.tag);
        seen |= 1u << results[i].header.tag;
    }
    CHECK(seen == 0xf);
}

TEST(records_may_span_the_pieces_of_a_vector)
{
    struct job job = make_job(7);
    struct result result;
    const struct iovec out[] = {{&job, 5}, {(char *)&job + 5, sizeof job - 5}};
    const struct iovec in[] = {{&result, 3}, {(char *)&result + 3, sizeof result - 3}};
    int fd = open_node(0);

    CHECK(writev(fd, out, 2) == sizeof job && readv(fd, in, 2) == sizeof result);
    check_result(&result, 7);
}

TEST(a_non_blocking_file_works_with_poll_and_epoll)
{
    struct epoll_event event = {.events = EPOLLIN | EPOLLET};
    struct result result;
    int fd = open_node(O_NONBLOCK), epoll = epoll_create1(0);

    FAILS(read(fd, &result, sizeof result), EAGAIN);
    CHECK(events(fd, POLLIN | POLLOUT, 0) == POLLOUT);
    write_job(fd, make_job(1));
    CHECK(events(fd, POLLIN, -1) == POLLIN && read_result(fd) == 1);
    FAILS(read(fd, &result, sizeof result), EAGAIN);

    CHECK(epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &event) == 0);
    for (unsigned number = 2; number < 4; number++) {
        write_job(fd, make_job(number));
        CHECK(epoll_wait(epoll, &event, 1, -1) == 1 && event.events == EPOLLIN);
        CHECK(read_result(fd) == number);
    }
}

static void ignore_signal(int number)
{
    (void)number;
}

static void interrupt_often(void)
{
    const struct itimerval timer = {{0, 20000}, {0, 20000}};

    CHECK(sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore_signal}, NULL) == 0);
    CHECK(setitimer(ITIMER_REAL, &timer, NULL) == 0);
}

TEST(a_signal_ends_a_blocking_read)
{
    struct result result;
    int fd = open_node(0);

    interrupt_often();
    FAILS(read(fd, &result, sizeof result), EINTR);
}

/* Unread results count too, even those of records that never reach the card. */
TEST(a_file_holds_a_bounded_number_of_jobs)
{
    static struct cc_job_header malformed[QUEUE_JOBS + 10];
    const struct job job = make_job(1);
    struct cc_result_header result;
    int fd = open_node(0);

    for (size_t i = 0; i < sizeof malformed / sizeof *malformed; i++)
        malformed[i].abi = CC_ABI_VERSION;
    CHECK(write(fd, malformed, sizeof malformed) == QUEUE_JOBS * sizeof *malformed);
    CHECK(events(fd, POLLIN | POLLOUT, 0) == POLLIN);
    run_jobs(open_node(0), 0, 1, 1);

    CHECK(read(fd, &result, sizeof result) == sizeof result);
    CHECK(events(fd, POLLOUT, 0) == POLLOUT);
    CHECK(write_jobs(fd, 0, 3) == 1);

    interrupt_often();
    FAILS(write(fd, &job, sizeof job), EINTR);
    CHECK(fcntl(fd, F_SETFL, O_NONBLOCK) == 0);
    FAILS(write(fd, &job, sizeof job), EAGAIN);
}

TEST(the_node_offers_nothing_else)
{
    uint64_t cookie;
    int fd = open_node(0);

    FAILS(lseek(fd, 0, SEEK_SET), ESPIPE);
    CHECK(mmap(NULL, 1, PROT_READ, MAP_SHARED, fd, 0) == MAP_FAILED && errno == ENODEV);
    FAILS(ioctl(fd, CURVECARD_GET_COOKIE + 1, &cookie), ENOTTY);
    FAILS(ioctl(fd, CURVECARD_GET_COOKIE, edge_of_memory()), EFAULT);
}

/* As root the limit would not apply. */
TEST(no_locked_memory_is_needed)
{
    int fd = open_node(0);

    CHECK(setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){0, 0}) == 0 && setuid(65534) == 0);
    FAILS(mlock(&fd, sizeof fd), EPERM);
    run_jobs(fd, 0, 8, 8);
}
