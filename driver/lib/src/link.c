#define _GNU_SOURCE 1
#include "link.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

static int fail(int fd, int error)
{
    if (fd >= 0)
        close(fd);
    errno = error;
    return -1;
}

static int connect_socket(const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};

    if (strlen(path) >= sizeof address.sun_path)
        return fail(-1, ENAMETOOLONG);
    strcpy(address.sun_path, path);
    int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0 || connect(fd, (struct sockaddr *)&address, sizeof address) < 0)
        return fail(fd, errno);
    return fd;
}

/* Jobs hold secrets, so a mistaken path must not get them written to a file. */
static int open_device(const char *path)
{
    struct stat node;
    int fd = (int)TEMP_FAILURE_RETRY(open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC | O_NOCTTY));

    if (fd < 0 || fstat(fd, &node) < 0)
        return fail(fd, errno);
    return S_ISCHR(node.st_mode) ? fd : fail(fd, ENODEV);
}

bool link_open(struct link *link, const char *path)
{
    struct stat node;

    if (stat(path, &node) < 0)
        return false;
    link->is_socket = S_ISSOCK(node.st_mode);
    link->fd = link->is_socket ? connect_socket(path) : open_device(path);
    return link->fd >= 0;
}

void link_close(struct link *link)
{
    if (link->fd >= 0)
        close(link->fd);
    link->fd = -1;
}

static ssize_t outcome(ssize_t moved)
{
    if (moved < 0 && errno == EAGAIN)
        return 0;
    return moved > 0 ? moved : -1;
}

ssize_t link_send(const struct link *link, struct iovec pieces[], size_t count)
{
    const struct msghdr packet = {.msg_iov = pieces, .msg_iovlen = count};

    if (link->is_socket)
        return outcome(TEMP_FAILURE_RETRY(sendmsg(link->fd, &packet, MSG_NOSIGNAL)));
    return outcome(TEMP_FAILURE_RETRY(writev(link->fd, pieces, (int)count)));
}

ssize_t link_receive(const struct link *link, void *buffer, size_t size)
{
    return outcome(TEMP_FAILURE_RETRY(read(link->fd, buffer, size)));
}
