// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The system calls on /dev/curvecardN. */

#include <linux/fs.h>
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/sched/mm.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <linux/uio.h>

#include "curvecard.h"
#include "curvecard_ioctl.h"

/**
 * struct cc_file - an open file
 * @queue: its jobs
 * @owner: the address space that opened it, pinned so that no later one has its address
 * @cookie: see CURVECARD_GET_COOKIE
 */
struct cc_file {
	struct cc_queue queue;
	struct mm_struct *owner;
	u64 cookie;
};

static atomic64_t cc_last_cookie = ATOMIC64_INIT(0);

/*
 * Results are secrets. A descriptor that fork(), exec() or SCM_RIGHTS has
 * carried into another address space must not hand them out there.
 */
static bool cc_file_is_callers(const struct cc_file *cf)
{
	return cf->owner == current->mm;
}

/* Turns a blocking file's -EAGAIN into a wait for @event. Returns whether to try again. */
static bool cc_waited(struct file *file, __poll_t event, int *err)
{
	struct cc_file *cf = file->private_data;
	struct cc_queue *queue = &cf->queue;

	if (*err != -EAGAIN || (file->f_flags & O_NONBLOCK))
		return false;

	*err = wait_event_interruptible(queue->wait, cc_queue_events(queue) & (event | EPOLLHUP));
	return !*err;
}

static int cc_open(struct inode *inode, struct file *file)
{
	struct cc_card *card = container_of(inode->i_cdev, struct cc_card, cdev);
	struct cc_file *cf;

	if (!current->mm)
		return -EPERM;
	/* A card that dies just after this is noticed by the first read() or write(). */
	if (READ_ONCE(card->state) == CC_DEAD)
		return -ENODEV;

	cf = kmalloc(sizeof(*cf), GFP_KERNEL_ACCOUNT);
	if (!cf)
		return -ENOMEM;

	cc_queue_open(&cf->queue, card);
	cf->owner = current->mm;
	mmgrab(cf->owner);
	cf->cookie = atomic64_inc_return(&cc_last_cookie);
	file->private_data = cf;
	return stream_open(inode, file);
}

static int cc_release(struct inode *inode, struct file *file)
{
	struct cc_file *cf = file->private_data;

	cc_queue_close(&cf->queue);
	mmdrop(cf->owner);
	kfree(cf);
	return 0;
}

/* Waits for the first place only: the places after it may need this caller to read. */
static ssize_t cc_write_iter(struct kiocb *iocb, struct iov_iter *from)
{
	struct cc_file *cf = iocb->ki_filp->private_data;
	struct cc_queue *queue = &cf->queue;
	size_t size = iov_iter_count(from);
	size_t taken = 0;
	LIST_HEAD(jobs);
	int err;

	if (!cc_file_is_callers(cf))
		return -EPERM;
	if (!size)
		return 0;

	do {
		err = cc_queue_reserve(queue);
	} while (cc_waited(iocb->ki_filp, EPOLLOUT, &err));
	if (err)
		return err;

	do {
		struct cc_job *job = cc_job_from_user(&queue->card->limits, from);

		if (IS_ERR(job)) {
			cc_queue_unreserve(queue, 1);
			if (!taken)
				return PTR_ERR(job);
			break;
		}
		list_add_tail(&job->link, &jobs);
		taken = size - iov_iter_count(from);
	} while (taken < size && !cc_queue_reserve(queue));

	err = cc_queue_submit(queue, &jobs);
	if (err)
		return err;
	return taken;
}

static ssize_t cc_read_iter(struct kiocb *iocb, struct iov_iter *to)
{
	size_t room = min_t(size_t, iov_iter_count(to), CC_MAX_PACKET_BYTES);
	struct cc_file *cf = iocb->ki_filp->private_data;
	struct cc_queue *queue = &cf->queue;
	struct cc_job *job, *next;
	LIST_HEAD(results);
	LIST_HEAD(copied);
	ssize_t size = 0;
	int err;

	if (!cc_file_is_callers(cf))
		return -EPERM;
	if (!room)
		return 0;

	do {
		err = cc_queue_take(queue, &results, room);
	} while (cc_waited(iocb->ki_filp, EPOLLIN, &err));
	if (err)
		return err;

	list_for_each_entry_safe(job, next, &results, link) {
		if (copy_to_iter(job->record, job->size, to) != job->size) {
			cc_queue_put_back(queue, &results);
			break;
		}
		size += job->size;
		list_move_tail(&job->link, &copied);
	}
	if (!size)
		return -EFAULT;

	cc_queue_unreserve(queue, cc_job_free_all(&copied));
	return size;
}

static __poll_t cc_poll(struct file *file, poll_table *wait)
{
	struct cc_file *cf = file->private_data;

	poll_wait(file, &cf->queue.wait, wait);
	/* A kernel thread polls only on behalf of another task, and cannot read. */
	if (current->mm && !cc_file_is_callers(cf))
		return EPOLLERR;
	return cc_queue_events(&cf->queue);
}

static long cc_ioctl(struct file *file, unsigned int command, unsigned long arg)
{
	struct cc_file *cf = file->private_data;

	if (command != CURVECARD_GET_COOKIE)
		return -ENOTTY;
	return put_user(cf->cookie, (u64 __user *)arg);
}

const struct file_operations cc_file_operations = {
	.owner		= THIS_MODULE,
	.open		= cc_open,
	.release	= cc_release,
	.write_iter	= cc_write_iter,
	.read_iter	= cc_read_iter,
	.poll		= cc_poll,
	.unlocked_ioctl	= cc_ioctl,
	.compat_ioctl	= compat_ptr_ioctl,
};
