// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The class, the device nodes, and the lifetime of a struct cc_card. */

#include <linux/fs.h>
#include <linux/idr.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/slab.h>

#include "curvecard.h"

#define CC_MAX_CARDS 256

static dev_t cc_first_devt;
static DEFINE_IDA(cc_minors);

static struct class cc_class = {
	.name = KBUILD_MODNAME,
	.dev_groups = cc_sysfs_groups,
};

int __init cc_node_init(void)
{
	int err;

	err = alloc_chrdev_region(&cc_first_devt, 0, CC_MAX_CARDS, KBUILD_MODNAME);
	if (err)
		return err;

	err = class_register(&cc_class);
	if (err)
		unregister_chrdev_region(cc_first_devt, CC_MAX_CARDS);
	return err;
}

void cc_node_exit(void)
{
	class_unregister(&cc_class);
	unregister_chrdev_region(cc_first_devt, CC_MAX_CARDS);
}

static void cc_card_release(struct device *dev)
{
	struct cc_card *card = to_cc_card(dev);

	kvfree(card->microcode);
	kfree(card);
}

static void cc_card_put(void *card)
{
	put_device(&((struct cc_card *)card)->dev);
}

/* The PCI function holds a reference until it is unbound. */
struct cc_card *devm_cc_card_alloc(struct pci_dev *pdev)
{
	struct cc_card *card;

	card = kzalloc(sizeof(*card), GFP_KERNEL);
	if (!card)
		return NULL;

	card->pdev = pdev;
	cc_control_init(card);
	cc_dispatch_init(card);

	device_initialize(&card->dev);
	card->dev.class = &cc_class;
	card->dev.parent = &pdev->dev;
	card->dev.release = cc_card_release;
	device_set_pm_not_required(&card->dev);
	cdev_init(&card->cdev, &cc_file_operations);
	card->cdev.owner = THIS_MODULE;

	return devm_add_action_or_reset(&pdev->dev, cc_card_put, card) ? NULL : card;
}

int cc_node_add(struct cc_card *card)
{
	int minor, err;

	minor = ida_alloc_max(&cc_minors, CC_MAX_CARDS - 1, GFP_KERNEL);
	if (minor < 0)
		return minor;

	card->dev.devt = MKDEV(MAJOR(cc_first_devt), minor);
	err = dev_set_name(&card->dev, KBUILD_MODNAME "%d", minor);
	if (!err)
		err = cdev_device_add(&card->cdev, &card->dev);
	if (err)
		ida_free(&cc_minors, minor);
	return err;
}

/* The name is free at once, so a card that comes back gets it although old files are open. */
void cc_node_del(struct cc_card *card)
{
	cdev_device_del(&card->cdev, &card->dev);
	ida_free(&cc_minors, MINOR(card->dev.devt));
}
