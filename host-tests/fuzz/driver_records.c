/* The input is a byte that chooses the card's width and two that place the rings, and then steps.
 * In each a user writes or reads, the card reports, or the driver resets the card. */
#include "../../driver/kernel/curvecard.h"

enum step { WRITE, REPORT, READ, RESET, REOPEN, STEPS };

static struct cc_card card;
static struct cc_queue queue;

/* As cc_write_iter() does. */
static void write_packet(struct input packet)
{
    struct iov_iter from = {packet};
    struct list_head jobs;

    INIT_LIST_HEAD(&jobs);
    while (iov_iter_count(&from) && cc_queue_reserve(&queue) == 0) {
        const size_t before = iov_iter_count(&from);
        struct cc_job *job = cc_job_from_user(&card.limits, &from);

        CHECK(iov_iter_count(&from) < before);
        /* What the card gets must be just as long as its header says. */
        CHECK(job->refused || job->size == before - iov_iter_count(&from));
        CHECK(job->size == cc_record_bytes(cc_job_header(job)->operand_count,
                                           cc_job_header(job)->operand_beats) ||
              job->refused);
        list_add_tail(&job->link, &jobs);
    }
    CHECK(cc_queue_submit(&queue, &jobs) == 0);
}

static void report(struct input *input)
{
    const struct cc_rings *rings = &card.rings;

    rings->status->job_tail = rings->jobs.tail + take_short(input);
    const struct input results = take_packet(input);
    for (size_t i = 0; i < results.size; i++)
        rings->results.bytes[(CC_BEAT_BYTES * rings->results.head + i) % CC_RING_BYTES] =
            results.bytes[i];
    rings->status->result_head = rings->results.head + results.size / CC_BEAT_BYTES;
    cc_dispatch_interrupt(&card);
}

static void read_results(void)
{
    struct list_head results;
    struct cc_job *job;

    INIT_LIST_HEAD(&results);
    cc_queue_take(&queue, &results, SIZE_MAX);
    list_for_each_entry(job, &results, link)
    {
        const struct cc_result_header *header = cc_result_header(job);

        CHECK(header->abi == CC_ABI_VERSION && header->tag == job->user_tag);
        CHECK(job->size == cc_record_bytes(header->output_count, header->output_beats));
        CHECK(job->size <= card.limits.record_bytes);
    }
    cc_queue_unreserve(&queue, cc_job_free_all(&results));
}

static void start(u16 position)
{
    struct cc_rings *rings = &card.rings;

    rings->jobs.head = rings->jobs.tail = rings->results.head = rings->results.tail = position;
    cc_dispatch_start(&card);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static struct cc_rings rings;
    struct input input = {bytes, size};

    if (!rings.status)
        CHECK(cc_rings_alloc(&rings, NULL) == 0);
    card = (struct cc_card){.rings = rings, .limits = {.contexts = 4, .window = 8}};
    card.limits.operand_beats = 1 + take_byte(&input) % 5;
    card.limits.operand_count = 95;
    card.limits.record_bytes =
        cc_record_bytes(card.limits.operand_count, card.limits.operand_beats);
    const u16 position = take_short(&input);
    cc_dispatch_init(&card);
    cc_queue_open(&queue, &card);
    start(position);

    while (input.size) {
        switch (take_byte(&input) % STEPS) {
        case WRITE:
            write_packet(take_packet(&input));
            break;
        case REPORT:
            report(&input);
            break;
        case READ:
            read_results();
            break;
        case RESET:
            CHECK(cc_dispatch_stop(&card));
            start(position);
            break;
        default:
            cc_queue_close(&queue);
            cc_queue_open(&queue, &card);
        }
        CHECK(card.in_flight_jobs <= card.limits.window &&
              cc_ring_used(&card.rings.jobs) <= CC_RING_BYTES);
    }

    /* Each record has had one result or still awaits it, and the leak check sees the rest. */
    read_results();
    unsigned awaited = 0;
    struct list_head *lists[] = {&queue.waiting, &card.in_flight, &card.suspects};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        struct cc_job *job;

        list_for_each_entry(job, lists[i], link) awaited += job->queue == &queue;
    }
    CHECK(awaited == queue.held);
    cc_dispatch_kill(&card);
    cc_queue_close(&queue);
    cc_rings_clear(&card.rings);
    return 0;
}
