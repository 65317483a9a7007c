// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The memory shared with the card. What has been consumed is wiped at once. */

#include <linux/dma-mapping.h>
#include <linux/minmax.h>
#include <linux/string.h>

#include "curvecard.h"

int cc_rings_alloc(struct cc_rings *rings, struct device *dev)
{
	rings->jobs.bytes = dmam_alloc_coherent(dev, CC_RING_BYTES, &rings->jobs.dma, GFP_KERNEL);
	rings->results.bytes = dmam_alloc_coherent(dev, CC_RING_BYTES, &rings->results.dma,
						   GFP_KERNEL);
	/* Coherent memory starts on a page, which meets CC_PCIE_DMA_ALIGN. */
	rings->status = dmam_alloc_coherent(dev, sizeof(*rings->status), &rings->status_dma,
					    GFP_KERNEL);
	return rings->jobs.bytes && rings->results.bytes && rings->status ? 0 : -ENOMEM;
}

static void cc_ring_clear(struct cc_ring *ring)
{
	memzero_explicit(ring->bytes, CC_RING_BYTES);
	ring->head = 0;
	ring->tail = 0;
}

/* The card must be stopped. It may have written results that it never reported. */
void cc_rings_clear(struct cc_rings *rings)
{
	cc_ring_clear(&rings->jobs);
	cc_ring_clear(&rings->results);
	memset(rings->status, 0, sizeof(*rings->status));
}

static unsigned int cc_bytes_between(u16 from, u16 to)
{
	return (u16)(to - from) * CC_BEAT_BYTES;
}

unsigned int cc_ring_used(const struct cc_ring *ring)
{
	return cc_bytes_between(ring->tail, ring->head);
}

static unsigned int cc_ring_offset(u16 position)
{
	return position * CC_BEAT_BYTES % CC_RING_BYTES;
}

/* Of @size bytes from @position on, those that come before the ring wraps. */
static unsigned int cc_ring_unwrapped(u16 position, unsigned int size)
{
	return min(size, CC_RING_BYTES - cc_ring_offset(position));
}

/* The ring must have room for @size bytes. */
void cc_ring_put(struct cc_ring *ring, const void *from, unsigned int size)
{
	unsigned int first = cc_ring_unwrapped(ring->head, size);

	memcpy(ring->bytes + cc_ring_offset(ring->head), from, first);
	memcpy(ring->bytes, from + first, size - first);
	ring->head += size / CC_BEAT_BYTES;
}

static void cc_ring_consume(struct cc_ring *ring, unsigned int size)
{
	unsigned int first = cc_ring_unwrapped(ring->tail, size);

	memzero_explicit(ring->bytes + cc_ring_offset(ring->tail), first);
	memzero_explicit(ring->bytes, size - first);
	ring->tail += size / CC_BEAT_BYTES;
}

/* The ring must hold @size bytes. */
void cc_ring_get(struct cc_ring *ring, void *to, unsigned int size)
{
	unsigned int first = cc_ring_unwrapped(ring->tail, size);

	memcpy(to, ring->bytes + cc_ring_offset(ring->tail), first);
	memcpy(to + first, ring->bytes, size - first);
	cc_ring_consume(ring, size);
}

/* Catches up with the status block, unless its positions are impossible. */
int cc_rings_update(struct cc_rings *rings)
{
	u16 result_head = le16_to_cpu(READ_ONCE(rings->status->result_head));
	u16 job_tail = le16_to_cpu(READ_ONCE(rings->status->job_tail));
	unsigned int consumed = cc_bytes_between(rings->jobs.tail, job_tail);

	/* The card writes the results before the positions, so read them in the other order. */
	dma_rmb();

	if (consumed > cc_ring_used(&rings->jobs) ||
	    cc_bytes_between(rings->results.tail, result_head) > CC_RING_BYTES)
		return -EPROTO;

	cc_ring_consume(&rings->jobs, consumed);
	rings->results.head = result_head;
	return 0;
}
