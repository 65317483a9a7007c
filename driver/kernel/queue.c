// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The queue of an open file: its bound, its turn at the card, and its results. Nothing sleeps. */

#include <linux/poll.h>

#include "curvecard.h"

#define CC_READABLE	(EPOLLIN | EPOLLRDNORM)
#define CC_WRITABLE	(EPOLLOUT | EPOLLWRNORM)

void cc_queue_open(struct cc_queue *queue, struct cc_card *card)
{
	queue->card = card;
	queue->held = 0;
	INIT_LIST_HEAD(&queue->turn);
	INIT_LIST_HEAD(&queue->waiting);
	INIT_LIST_HEAD(&queue->finished);
	init_waitqueue_head(&queue->wait);

	spin_lock(&card->lock);
	list_add_tail(&queue->link, &card->queues);
	spin_unlock(&card->lock);
}

void cc_queue_drop_waiting(struct cc_queue *queue)
{
	lockdep_assert_held(&queue->card->lock);

	list_del_init(&queue->turn);
	queue->card->waiting_jobs -= cc_job_free_all(&queue->waiting);
}

/* Does not wait for the card: jobs in flight stay there, and their results are dropped. */
void cc_queue_close(struct cc_queue *queue)
{
	struct cc_card *card = queue->card;
	struct cc_job *job, *next;

	spin_lock(&card->lock);
	list_del(&queue->link);
	cc_queue_drop_waiting(queue);
	list_for_each_entry(job, &card->in_flight, link)
		if (job->queue == queue)
			job->queue = NULL;
	list_for_each_entry_safe(job, next, &card->suspects, link)
		if (job->queue == queue)
			list_move(&job->link, &queue->finished);
	spin_unlock(&card->lock);

	cc_job_free_all(&queue->finished);
}

static bool cc_queue_has_room(const struct cc_queue *queue)
{
	return queue->held < CC_QUEUE_JOBS && !queue->card->draining;
}

/* Claims the place of one job, before any memory is spent on it. */
int cc_queue_reserve(struct cc_queue *queue)
{
	struct cc_card *card = queue->card;
	int err = 0;

	spin_lock(&card->lock);
	if (card->state == CC_DEAD)
		err = -ENODEV;
	else if (!cc_queue_has_room(queue))
		err = -EAGAIN;
	else
		queue->held++;
	spin_unlock(&card->lock);
	return err;
}

void cc_queue_unreserve(struct cc_queue *queue, unsigned int places)
{
	spin_lock(&queue->card->lock);
	queue->held -= places;
	spin_unlock(&queue->card->lock);
	wake_up_poll(&queue->wait, CC_WRITABLE);
}

/* Hands an answered job to its reader, if there still is one. The job must be on no list. */
void cc_queue_deliver(struct cc_job *job)
{
	struct cc_queue *queue = job->queue;

	if (!queue) {
		cc_job_free(job);
		return;
	}
	/* The lock also keeps the queue from being freed before the wake-up is over. */
	lockdep_assert_held(&queue->card->lock);
	list_add_tail(&job->link, &queue->finished);
	wake_up_poll(&queue->wait, CC_READABLE);
}

/* Takes over all of @jobs, even if it fails. */
int cc_queue_submit(struct cc_queue *queue, struct list_head *jobs)
{
	struct cc_card *card = queue->card;
	struct cc_job *job, *next;

	spin_lock(&card->lock);
	if (card->state == CC_DEAD) {
		spin_unlock(&card->lock);
		cc_job_free_all(jobs);
		return -ENODEV;
	}

	list_for_each_entry_safe(job, next, jobs, link) {
		list_del(&job->link);
		job->queue = queue;
		if (job->refused) {
			atomic64_inc(&card->counters.refused_jobs);
			cc_queue_deliver(job);
			continue;
		}
		if (list_empty(&queue->waiting))
			list_add_tail(&queue->turn, &card->turns);
		list_add_tail(&job->link, &queue->waiting);
		card->waiting_jobs++;
	}
	cc_dispatch_offer(card);
	spin_unlock(&card->lock);
	return 0;
}

/* Queues take turns, one job each, so a full one cannot starve the others. A job must wait. */
struct cc_job *cc_queue_next_job(struct cc_card *card)
{
	struct cc_queue *queue = list_first_entry(&card->turns, struct cc_queue, turn);
	struct cc_job *job = list_first_entry(&queue->waiting, struct cc_job, link);

	lockdep_assert_held(&card->lock);

	list_del(&job->link);
	card->waiting_jobs--;
	if (list_empty(&queue->waiting))
		list_del_init(&queue->turn);
	else
		list_move_tail(&queue->turn, &card->turns);
	return job;
}

/* Moves as many whole results as fit in @room bytes to the empty list @results. */
int cc_queue_take(struct cc_queue *queue, struct list_head *results, size_t room)
{
	struct cc_card *card = queue->card;
	struct cc_job *job, *next;
	int err;

	spin_lock(&card->lock);
	list_for_each_entry_safe(job, next, &queue->finished, link) {
		if (job->size > room)
			break;
		room -= job->size;
		list_move_tail(&job->link, results);
	}

	if (!list_empty(results))
		err = 0;
	else if (!list_empty(&queue->finished))
		err = -EMSGSIZE;
	else
		err = card->state == CC_DEAD ? -ENODEV : -EAGAIN;
	spin_unlock(&card->lock);
	return err;
}

void cc_queue_put_back(struct cc_queue *queue, struct list_head *results)
{
	spin_lock(&queue->card->lock);
	list_splice_init(results, &queue->finished);
	spin_unlock(&queue->card->lock);
	wake_up_poll(&queue->wait, CC_READABLE);
}

__poll_t cc_queue_events(struct cc_queue *queue)
{
	struct cc_card *card = queue->card;
	__poll_t events = 0;

	spin_lock(&card->lock);
	if (!list_empty(&queue->finished))
		events |= CC_READABLE;
	if (card->state == CC_DEAD)
		events |= EPOLLERR | EPOLLHUP;
	else if (cc_queue_has_room(queue))
		events |= CC_WRITABLE;
	spin_unlock(&card->lock);
	return events;
}

void cc_queue_wake_all(struct cc_card *card)
{
	struct cc_queue *queue;

	lockdep_assert_held(&card->lock);

	list_for_each_entry(queue, &card->queues, link)
		wake_up_all(&queue->wait);
}
