// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Asks the card what it is, through the rings like any client, and derives the limits. */

#include <linux/limits.h>
#include <linux/minmax.h>
#include <linux/poll.h>

#include "curvecard.h"

#define CC_BEAT_BITS (CC_BEAT_BYTES * BITS_PER_BYTE)

/* Until the card has answered. A card_info is one output, which later versions may lengthen. */
static const struct cc_limits cc_first_limits = {
	.record_bytes = CC_BEAT_BYTES * (1 + U8_MAX),
	.contexts = 1,
	.window = 1,
};

/* Returns the size of the answer. The watchdog bounds the wait. */
static int cc_ask(struct cc_queue *queue, struct cc_card_info *info)
{
	const struct cc_job_header header = {
		.abi = CC_ABI_VERSION,
		.program = CC_PROGRAM_IDENTIFY,
	};
	struct cc_job *job;
	LIST_HEAD(jobs);
	int ret;

	job = cc_job_new(&header, queue->card->limits.record_bytes);
	if (!job)
		return -ENOMEM;
	list_add(&job->link, &jobs);
	ret = cc_queue_submit(queue, &jobs);
	if (ret)
		return ret;

	wait_event(queue->wait, cc_queue_events(queue) & (EPOLLIN | EPOLLHUP));
	ret = cc_queue_take(queue, &jobs, SIZE_MAX);
	if (ret)
		return ret;

	ret = job->size;
	if (cc_result_header(job)->status == CC_STATUS_OK && ret >= CC_BEAT_BYTES + sizeof(*info))
		memcpy(info, job->record + CC_BEAT_BYTES, sizeof(*info));
	else
		ret = -EIO;
	cc_job_free_all(&jobs);
	return ret;
}

/* Refreshes card->info, and returns the size of the answer. */
static int cc_identify(struct cc_card *card)
{
	struct cc_card_info info;
	struct cc_queue queue;
	int ret;

	cc_queue_open(&queue, card);
	ret = cc_ask(&queue, &info);
	cc_queue_close(&queue);
	if (ret < 0)
		return ret;

	spin_lock(&card->lock);
	card->info = info;
	spin_unlock(&card->lock);
	return ret;
}

static void cc_set_limits(struct cc_card *card, const struct cc_limits *limits)
{
	spin_lock(&card->lock);
	card->limits = *limits;
	spin_unlock(&card->lock);
}

/* Before the node exists. */
int cc_identify_first(struct cc_card *card)
{
	const struct cc_card_info *info = &card->info;
	struct cc_limits limits;
	unsigned int contexts;
	int size;

	cc_set_limits(card, &cc_first_limits);
	size = cc_identify(card);
	if (size < 0)
		return size;

	/* Inputs and outputs alike lie in data memory. */
	limits.operand_count = min(CC_FIELD_CONSTANTS + le16_to_cpu(info->data_words), U8_MAX);
	limits.operand_beats = DIV_ROUND_UP(le16_to_cpu(info->width), CC_BEAT_BITS);
	limits.record_bytes = max_t(unsigned int, size,
				    cc_record_bytes(limits.operand_count, limits.operand_beats));
	contexts = (u32)le16_to_cpu(info->engines) * le16_to_cpu(info->contexts);
	if (!contexts || limits.operand_beats > U8_MAX || limits.record_bytes > CC_MAX_PACKET_BYTES)
		return -EPROTO;

	/* Enough to keep the card busy between interrupts. More would only delay a newcomer. */
	limits.contexts = min(contexts, CC_RING_BYTES / limits.record_bytes);
	limits.window = min(2 * limits.contexts + 3 * CC_BATCH_JOBS,
			    CC_RING_BYTES / limits.record_bytes);
	cc_set_limits(card, &limits);
	return 0;
}

/* After a change of microcode, which leaves the limits as they are. */
int cc_identify_again(struct cc_card *card)
{
	int size = cc_identify(card);

	return min(size, 0);
}
