/* As much of the kernel as the module's record handling needs, for one thread in user space. */
#ifndef FUZZ_KERNEL_H
#define FUZZ_KERNEL_H

#include "input.h"

#include <errno.h>
#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/epoll.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64, dma_addr_t;
typedef int64_t atomic64_t;
typedef int spinlock_t, wait_queue_head_t;

struct device {
    int unused;
};
struct cdev {
    int unused;
};
struct mutex {
    int unused;
};
struct delayed_work {
    int unused;
};

#define __iomem
#define __aligned(bytes) __attribute__((aligned(bytes)))
#define container_of(pointer, type, member) ((type *)(((char *)(pointer)) - offsetof(type, member)))
#define min(a, b) ((a) < (b) ? (a) : (b))
#define READ_ONCE(place) (place)
#define WRITE_ONCE(place, value) ((place) = (value))
#define le16_to_cpu(value) (value)
#define cpu_to_le64(value) (value)
#define atomic64_inc(counter) (++*(counter))
#define ERR_PTR(error) ((void *)(intptr_t)(error))

#define struct_size(pointer, member, count) (sizeof *(pointer) + (count))
#define kmalloc(size, flags) malloc(size)
#define kfree free
#define memzero_explicit explicit_bzero
#define dmam_alloc_coherent(device, size, address, flags) ((void)(device), calloc(1, size))
#define dma_rmb()

#define spin_lock_init(lock) (*(lock) = 0)
#define spin_lock(lock) CHECK((*(lock))++ == 0)
#define spin_unlock(lock) CHECK(--*(lock) == 0)
#define lockdep_assert_held(lock)
#define init_waitqueue_head(queue)
#define wake_up(queue) ((void)(queue))
#define wake_up_all wake_up
#define wake_up_poll(queue, events) wake_up(queue)
#define mod_delayed_work(queue, work, delay) ((void)(work))
#define queue_delayed_work mod_delayed_work
#define jiffies 0
#define time_after(a, b) ((long)((b) - (a)) < 0)
#define writel(value, address) ((void)(value))
#define readl(address) CC_PCIE_STATE_RUNNING

struct iov_iter {
    struct input rest;
};

#define iov_iter_count(from) ((from)->rest.size)

static inline void iov_iter_advance(struct iov_iter *from, size_t size)
{
    CHECK(take_some(&from->rest, size).size == size);
}

static inline bool copy_from_iter_full(void *to, size_t size, struct iov_iter *from)
{
    memcpy(to, from->rest.bytes, size);
    iov_iter_advance(from, size);
    return true;
}

struct list_head {
    struct list_head *next, *previous;
};

#define list_first_entry(list, type, member) container_of((list)->next, type, member)
#define list_first_entry_or_null(list, type, member)                                               \
    (list_empty(list) ? NULL : list_first_entry(list, type, member))
#define list_for_each_entry_safe(each, later, list, member)                                        \
    for (struct list_head *at = (list)->next, *after;                                              \
         at != (list) &&                                                                           \
         (after = at->next, later = each = container_of(at, typeof(*each), member));               \
         at = after, (void)later)
#define list_for_each_entry(each, list, member)                                                    \
    for (struct list_head *at = (list)->next;                                                      \
         at != (list) && (each = container_of(at, typeof(*each), member)); at = at->next)
#define list_empty(list) ((list)->next == (list))
#define list_is_first(entry, list) ((list)->next == (entry))
#define INIT_LIST_HEAD(list) (*(list) = (struct list_head){list, list})
#define list_del_init(entry) (list_del(entry), INIT_LIST_HEAD(entry))
#define list_move_tail(entry, list) (list_del(entry), list_add_tail(entry, list))
#define list_move(entry, list) (list_del(entry), list_add_tail(entry, (list)->next))

static inline void list_add_tail(struct list_head *entry, struct list_head *list)
{
    *entry = (struct list_head){list, list->previous};
    list->previous = list->previous->next = entry;
}

static inline void list_del(struct list_head *entry)
{
    entry->previous->next = entry->next;
    entry->next->previous = entry->previous;
    *entry = (struct list_head){NULL, NULL};
}

static inline void list_splice_init(struct list_head *entries, struct list_head *list)
{
    while (!list_empty(entries)) {
        struct list_head *last = entries->previous;

        list_move(last, list);
    }
}

#endif
