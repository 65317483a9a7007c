/* Several files, threads and processes on one card. */
#include "curvecard.h"
#include "harness.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

TEST(files_with_the_same_tags_get_their_own_results)
{
    enum { FILES = 3, JOBS = 4 };
    int fds[FILES];

    for (unsigned i = 0; i < FILES * JOBS; i++) {
        struct job job = make_job(i);

        if (i < FILES)
            fds[i] = open_node(0);
        job.header.tag = i / FILES;
        write_job(fds[i % FILES], job);
    }
    for (unsigned i = 0; i < FILES * JOBS; i++) {
        struct result result;

        CHECK(read(fds[i % FILES], &result, sizeof result) == sizeof result);
        check_result(&result, (unsigned)result.header.tag * FILES + i % FILES);
    }
    for (unsigned i = 0; i < FILES; i++)
        CHECK(events(fds[i], POLLIN, 0) == 0);
}

TEST(the_hardware_does_not_limit_open_files)
{
    int fd;

    for (int i = 0; i < 1000; i++)
        fd = open_node(0);
    run_jobs(fd, 0, 1, 1);
}

/* A file's results are in the card's order, so those of the greedy file tell its place. */
TEST(a_greedy_file_does_not_starve_another)
{
    static struct result results[QUEUE_JOBS];
    int greedy = open_node(O_NONBLOCK), modest = open_node(0);

    for (unsigned sent = 0; sent < QUEUE_JOBS;)
        sent += write_jobs(greedy, sent, QUEUE_JOBS - sent);
    run_jobs(modest, 0, 1, 1);

    ssize_t size = read(greedy, results, sizeof results);
    CHECK(size > 0 && (size_t)size < sizeof results / 2);
}

static int inherited;

static void expect_refusal(int fd)
{
    const struct job job = make_job(0);
    struct result result;

    FAILS(read(fd, &result, sizeof result), EPERM);
    FAILS(write(fd, &job, sizeof job), EPERM);
    CHECK(events(fd, POLLIN | POLLOUT, 0) == POLLERR);
}

static void be_the_child(unsigned number)
{
    expect_refusal(inherited);
    run_jobs(open_node(0), number, 2, 2);
}

TEST(a_child_cannot_use_its_parents_descriptor)
{
    inherited = open_node(0);
    write_job(inherited, make_job(1));
    CHECK(events(inherited, POLLIN, -1) == POLLIN);
    expect_success(spawn(be_the_child, 10));
    CHECK(read_result(inherited) == 1);
    run_jobs(inherited, 2, 1, 1);
}

CASE(be_the_new_program)
{
    expect_refusal(STDIN_FILENO);
}

TEST(a_descriptor_is_useless_after_exec)
{
    CHECK(dup2(open_node(0), STDIN_FILENO) == STDIN_FILENO);
    write_job(STDIN_FILENO, make_job(1));
    CHECK(execl("/proc/self/exe", "cases", "be_the_new_program", NULL) == 0);
}

enum { THREAD_JOBS = QUEUE_JOBS + 20 };

static void *write_all(void *fd)
{
    for (unsigned sent = 0; sent < THREAD_JOBS;)
        sent += write_jobs(*(int *)fd, sent, THREAD_JOBS - sent);
    return NULL;
}

/* More jobs than the file holds, so that the writer sleeps until the reader makes room. */
TEST(threads_share_a_descriptor)
{
    bool answered[THREAD_JOBS] = {false};
    int fd = open_node(0);
    pthread_t writer;

    CHECK(pthread_create(&writer, NULL, write_all, &fd) == 0);
    while (events(fd, POLLOUT, 0))
        usleep(1000);
    for (unsigned i = 0; i < THREAD_JOBS; i++) {
        unsigned number = read_result(fd);

        CHECK(number < THREAD_JOBS && !answered[number]);
        answered[number] = true;
    }
    CHECK(pthread_join(writer, NULL) == 0);
}

static void be_the_victim(unsigned count)
{
    int fd = open_node(0);

    for (unsigned i = 0; i < count; i++)
        write_job(fd, make_slow_job(i, 40));
    raise(SIGKILL);
}

TEST(a_killed_process_leaves_no_trace)
{
    enum { JOBS = 200 };
    const unsigned long long before = sysfs_number("counters/jobs");
    int status;

    CHECK(waitpid(spawn(be_the_victim, JOBS), &status, 0) > 0 && WTERMSIG(status) == SIGKILL);
    CHECK(sysfs_number("jobs_in_flight") > 0);

    /* The same tags as the victim's, whose results are still to come. */
    int fd = open_node(0);
    run_jobs(fd, 0, 4, 4);
    while (sysfs_number("jobs_in_flight"))
        usleep(5000);
    CHECK(events(fd, POLLIN, 0) == 0);
    CHECK(sysfs_number("counters/jobs") - before < JOBS);
}

/* Both descriptors have the same number and the same inode. */
TEST(the_library_notices_that_its_number_went_to_another_open_of_the_node)
{
    int fd = open_node(0);
    struct cc_card_info info;
    curvecard *card;

    CHECK(close(fd) == 0 && curvecard_open(&card, NODE) == CC_STATUS_OK);
    CHECK(curvecard_identify(card, &info, sizeof info) == CC_STATUS_OK);
    CHECK(close(fd) == 0 && open_node(O_NONBLOCK) == fd);

    write_job(fd, make_job(2));
    CHECK(events(fd, POLLIN, -1) == POLLIN);
    CHECK(curvecard_identify(card, &info, sizeof info) == CC_STATUS_OK);
    curvecard_close(card);
    CHECK(read_result(fd) == 2);
}

static int starting_line[2];

static void be_one_of_many(unsigned index)
{
    const unsigned count = (unsigned)atoi(argument);
    int fd = open_node(0);
    char byte;

    CHECK(close(starting_line[1]) == 0 && read(starting_line[0], &byte, 1) == 0);
    run_jobs(fd, index * count, count, 1);
}

/* 64 processes, like a server's workers: each waits for one job at a time. */
CASE(crowd)
{
    int pids[64];

    CHECK(pipe(starting_line) == 0);
    make_job(0); /* Reads the vectors once for all. */
    for (unsigned i = 0; i < 64; i++)
        pids[i] = spawn(be_one_of_many, i);
    CHECK(close(starting_line[1]) == 0);
    for (unsigned i = 0; i < 64; i++)
        expect_success(pids[i]);
}

CASE(stream)
{
    run_jobs(open_node(0), 0, (unsigned)atoi(argument), QUEUE_JOBS);
}

CASE(one_at_a_time)
{
    run_jobs(open_node(0), 0, (unsigned)atoi(argument), 1);
}
