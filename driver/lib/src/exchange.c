/* Submitting and collecting from any number of threads, without a thread of the library's own.
 *
 * Of the threads that wait, one polls the link and works for all, while the others sleep. It reads
 * whenever it would write, so neither direction can block the other.
 */
#define _GNU_SOURCE 1
#include "card.h"
#include "job.h"

#include <limits.h>
#include <poll.h>

static int ms_until(int64_t deadline_ms)
{
    int64_t left = deadline_ms - now_ms();

    return left < 0 ? 0 : left > INT_MAX ? INT_MAX : (int)left;
}

/* Called with the lock held and a job pending. A job that is queued during the poll needs no
 * POLLOUT: it found the link full, so results are about to end the poll. */
static void await_change(curvecard *card)
{
    if (card->polling) {
        pthread_cond_wait(&card->changed, &card->lock);
        return;
    }
    struct pollfd link = {.fd = card->link.fd, .events = POLLIN};
    int timeout = ms_until(pending_deadline_ms(card));

    if (card->first_queued)
        link.events |= POLLOUT;
    card->polling = true;
    pthread_mutex_unlock(&card->lock);
    poll(&link, 1, timeout); /* However it ends, a signal included, the steps below are right. */
    pthread_mutex_lock(&card->lock);
    card->polling = false;

    pending_receive(card);
    if (!pending_send(card))
        pending_disconnect(card, CURVECARD_E_DISCONNECTED);
    pending_expire(card);
    pthread_cond_broadcast(&card->changed);
}

static void await_state(curvecard *card, curvecard_job *const jobs[], size_t count,
                        enum job_state state)
{
    for (size_t i = 0; i < count; i++)
        while (jobs[i]->state < state)
            await_change(card);
}

static bool connect_if_needed(curvecard *card)
{
    struct link fresh;

    if (card->polling)
        return true;
    /* A card that went away while nobody was waiting is noticed here, before it costs a job. */
    pending_receive(card);
    /* One that let a job time out may have been replaced. The old link stays unless a new one
     * opens, since the process may have dropped the right to open it. */
    bool wanted = card->link.fd < 0 || (card->timed_out && TAILQ_EMPTY(&card->pending));
    if (wanted && link_open(&fresh, card->path)) {
        pending_disconnect(card, CURVECARD_E_DISCONNECTED);
        card->link = fresh;
    }
    return card->link.fd >= 0;
}

/* Whether the jobs are this card's, new, and all different. */
static bool can_submit(const curvecard *card, curvecard_job *const jobs[], size_t count)
{
    size_t good = 0;

    for (; good < count && jobs[good]->card == card && jobs[good]->state == JOB_NEW; good++)
        jobs[good]->state = JOB_QUEUED;
    for (size_t i = 0; i < good; i++)
        jobs[i]->state = JOB_NEW;
    return good == count;
}

static int submit(curvecard *card, curvecard_job *const jobs[], size_t count)
{
    if (!can_submit(card, jobs, count))
        return CURVECARD_E_ARGUMENT;
    if (!connect_if_needed(card))
        return CURVECARD_E_UNAVAILABLE;
    for (size_t i = 0; i < count; i++)
        pending_add(card, jobs[i]);
    pending_send(card); /* A broken link is left to the thread that polls. */
    await_state(card, jobs, count, JOB_SENT);
    return CC_STATUS_OK;
}

static int collect(curvecard *card, curvecard_job *const jobs[], size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (jobs[i]->card != card || jobs[i]->state == JOB_NEW)
            return CURVECARD_E_ARGUMENT;
    await_state(card, jobs, count, JOB_DONE);
    return CC_STATUS_OK;
}

/* A thread cancelled inside `step` would leave the others waiting for good. */
static int locked(int step(curvecard *, curvecard_job *const[], size_t), curvecard *card,
                  curvecard_job *const jobs[], size_t count)
{
    int cancel_state;

    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&card->lock);
    int status = step(card, jobs, count);
    pthread_mutex_unlock(&card->lock);
    pthread_setcancelstate(cancel_state, NULL);
    return status;
}

int curvecard_connect(curvecard *card)
{
    return locked(submit, card, NULL, 0);
}

int curvecard_submit(curvecard *card, curvecard_job *const jobs[], size_t count)
{
    return locked(submit, card, jobs, count);
}

int curvecard_collect(curvecard *card, curvecard_job *const jobs[], size_t count)
{
    return locked(collect, card, jobs, count);
}

void exchange_withdraw(curvecard_job *job)
{
    curvecard *card = job->card;

    pthread_mutex_lock(&card->lock);
    if (job->state == JOB_QUEUED || job->state == JOB_SENT)
        pending_abandon(card, job, CURVECARD_E_PENDING);
    pthread_mutex_unlock(&card->lock);
}
