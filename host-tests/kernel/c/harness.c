#include "harness.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

const char *argument;

static struct {
    const char *name;
    void (*run)(void);
} cases[64];
static size_t case_count;

void enlist(const char *name, void (*run)(void))
{
    CHECK(case_count < sizeof cases / sizeof *cases);
    cases[case_count].name = name;
    cases[case_count++].run = run;
}

void give_up(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: not true: %s (last error: %s)\n", file, line, condition,
            strerror(errno));
    _exit(1);
}

int open_node(int flags)
{
    int fd = open(NODE, O_RDWR | flags);

    CHECK(fd >= 0);
    return fd;
}

int events(int fd, short wanted, int milliseconds)
{
    struct pollfd file = {.fd = fd, .events = wanted};

    CHECK(poll(&file, 1, milliseconds) >= 0);
    return file.revents;
}

unsigned long long sysfs_number(const char *name)
{
    char path[128];
    unsigned long long number;

    snprintf(path, sizeof path, SYSFS "%s", name);
    FILE *file = fopen(path, "r");
    CHECK(file && fscanf(file, "%llu", &number) == 1);
    fclose(file);
    return number;
}

int spawn(void run(unsigned), unsigned number)
{
    int pid = fork();

    CHECK(pid >= 0);
    if (pid == 0) {
        run(number);
        _exit(0);
    }
    return pid;
}

void expect_success(int pid)
{
    int status;

    CHECK(waitpid(pid, &status, 0) == pid && status == 0);
}

int main(int argc, char *argv[])
{
    CHECK(argc >= 2);
    argument = argv[2];
    for (size_t i = 0; i < case_count; i++) {
        if (strcmp(cases[i].name, argv[1]) == 0) {
            cases[i].run();
            return 0;
        }
    }
    give_up(__FILE__, __LINE__, "the case exists");
}
