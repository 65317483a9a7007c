/* A module with the bugs that the guest's checks must find. It is only ever loaded in a guest. */
#include <linux/dma-mapping.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

static char *bug = "";
module_param(bug, charp, 0);

/* Keeps the compiler from seeing the bugs. */
static char *volatile memory;

static void take_locks_both_ways(void)
{
    static DEFINE_MUTEX(first);
    static DEFINE_MUTEX(second);

    for (int way = 0; way < 2; way++) {
        mutex_lock(way ? &second : &first);
        mutex_lock(way ? &first : &second);
        mutex_unlock(&first);
        mutex_unlock(&second);
    }
}

static void unmap_with_another_size(void)
{
    struct pci_dev *card = pci_get_class(PCI_CLASS_CRYPT_OTHER << 8, NULL);
    void *buffer = kmalloc(64, GFP_KERNEL);

    if (card && buffer) {
        dma_addr_t address = dma_map_single(&card->dev, buffer, 64, DMA_TO_DEVICE);

        if (!dma_mapping_error(&card->dev, address))
            dma_unmap_single(&card->dev, address, 32, DMA_TO_DEVICE);
    }
    kfree(buffer);
    pci_dev_put(card);
}

static void read_after_free(void)
{
    memory = kmalloc(64, GFP_KERNEL);
    kfree(memory);
    if (memory)
        pr_info("faulty: read %d\n", memory[0]);
}

static int __init faulty_init(void)
{
    if (!strcmp(bug, "warning"))
        pr_warn("faulty: a warning\n");
    if (!strcmp(bug, "vmalloc"))
        memory = vmalloc(PAGE_SIZE);
    if (!strcmp(bug, "kmalloc") || !strcmp(bug, "overrun"))
        memory = kmalloc(64, GFP_KERNEL);
    if (!strcmp(bug, "overrun") && memory)
        memory[64] = 0;
    if (!strcmp(bug, "locks"))
        take_locks_both_ways();
    if (!strcmp(bug, "dma"))
        unmap_with_another_size();
    if (!strcmp(bug, "freed"))
        read_after_free();
    return 0;
}
module_init(faulty_init);

static void __exit faulty_exit(void) {}
module_exit(faulty_exit);

MODULE_DESCRIPTION("Bugs for the tests of the guest's checks");
MODULE_LICENSE("Dual MIT/GPL");
