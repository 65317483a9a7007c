#include "wait.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <openssl/async.h>

/* Where pausing is blocked it returns at once, which must not become a busy loop. */
enum { MOST_EAGER_PAUSES = 16, NAP_MS = 1 };

/* It belongs to the wait context, which outlives a paused job that nobody resumes. */
struct waiter {
    int eventfd;
    struct flight flight; /* Its job is NULL unless the caller is paused. */
    int64_t joined_us;
};

static const char waiter_key[] = "curvecard";

static void free_waiter(ASYNC_WAIT_CTX *context, const void *key, OSSL_ASYNC_FD fd, void *data)
{
    struct waiter *waiter = data;

    (void)context, (void)key;
    if (waiter->flight.job) {
        curvecard_job_free(waiter->flight.job);
        queue_leave(&waiter->flight.card->queue, waiter->joined_us);
    }
    close(fd);
    OPENSSL_free(waiter);
}

/* NULL if the caller cannot pause. */
static struct waiter *find_waiter(void)
{
    ASYNC_JOB *caller = ASYNC_get_current_job();
    ASYNC_WAIT_CTX *context = caller ? ASYNC_get_wait_ctx(caller) : NULL;
    struct waiter *waiter;
    void *data;
    int fd;

    if (!context)
        return NULL;
    if (ASYNC_WAIT_CTX_get_fd(context, waiter_key, &fd, &data))
        return data;
    if ((fd = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)) < 0)
        return NULL;
    if ((waiter = OPENSSL_zalloc(sizeof(*waiter))) &&
        ASYNC_WAIT_CTX_set_wait_fd(context, waiter_key, fd, waiter, free_waiter)) {
        waiter->eventfd = fd;
        return waiter;
    }
    close(fd);
    OPENSSL_free(waiter);
    return NULL;
}

static void pause_for(struct waiter *waiter, const struct flight *flight, int64_t now_us)
{
    struct pollfd event = {.fd = waiter->eventfd, .events = POLLIN};
    unsigned pauses = 0;
    eventfd_t count;

    if (curvecard_job_watch(flight->job, waiter->eventfd) != CURVECARD_E_PENDING)
        return;
    *waiter = (struct waiter){waiter->eventfd, *flight, now_us};
    while (ASYNC_pause_job() && curvecard_job_status(flight->job) == CURVECARD_E_PENDING)
        if (++pauses > MOST_EAGER_PAUSES)
            poll(&event, 1, NAP_MS);
    curvecard_collect(flight->card->handle, &flight->job, 1); /* In case pausing failed. */
    waiter->flight.job = NULL;
    eventfd_read(waiter->eventfd, &count);
}

void wait_for(const struct flight *flight, int64_t now_us)
{
    /* Several jobs may share one context, but only one of them its descriptor. */
    struct waiter *waiter = find_waiter();

    queue_join(&flight->card->queue, now_us);
    if (waiter && !waiter->flight.job)
        pause_for(waiter, flight, now_us);
    curvecard_collect(flight->card->handle, &flight->job, 1);
    queue_leave(&flight->card->queue, now_us);
}
