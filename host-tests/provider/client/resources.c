/* The process's memory and privileges. */
#include <grp.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client.h"

enum { NOBODY = 65534 };

__attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes(void);

bool command_heap(char **words)
{
    (void)words;
    return printf("%zu\n", __sanitizer_get_current_allocated_bytes
                               ? __sanitizer_get_current_allocated_bytes()
                               : mallinfo2().uordblks) > 0;
}

bool command_confine(char **words)
{
    if (setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){0, 0}) != 0)
        return false;
    return geteuid() != 0 ||
           ((!words[0] || (chroot(words[0]) == 0 && chdir("/") == 0)) && setgroups(0, NULL) == 0 &&
            setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
}

bool command_become(char **words)
{
    const pid_t child = fork();
    int status;

    (void)words;
    if (child > 0)
        _exit(waitpid(child, &status, 0) != child || status != 0);
    return child == 0 && printf("%d\n", getpid()) > 0;
}
