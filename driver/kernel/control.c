// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Starts, stops and resets the card, and watches over it. */

#include <linux/iopoll.h>
#include <linux/moduleparam.h>
#include <linux/pci.h>
#include <linux/sched.h>

#include "curvecard.h"

/* A reset first lets lost reads time out. */
#define CC_RESET_MS		1000
#define CC_RESET_POLL_US	1000
/* After a reset of its link, PCIe gives a device this long to answer again. */
#define CC_LINK_US		USEC_PER_SEC
/* A restart begins again if one of its reads gives all ones. */
#define CC_RESTART_TRIES	3
/* A lone job does not wait. This is the most that one waits for slower ones, such as RSA's. */
#define CC_REPORT_US		500

static unsigned int timeout_ms = 500;

static int cc_set_timeout(const char *text, const struct kernel_param *param)
{
	return param_set_uint_minmax(text, param, 100, 10 * 60 * MSEC_PER_SEC);
}

static const struct kernel_param_ops cc_timeout_ops = {
	.set = cc_set_timeout,
	.get = param_get_uint,
};
module_param_cb(timeout_ms, &cc_timeout_ops, &timeout_ms, 0644);
MODULE_PARM_DESC(timeout_ms, "Reset a card that keeps its oldest job this long (default: 500)");

void cc_control_restore_config(struct cc_card *card)
{
	/* Some kernels restore a saved state only once. */
	pci_load_saved_state(card->pdev, card->config);
	pci_restore_state(card->pdev);
}

/* A link that has gone down and come back unannounced has cleared the configuration space. */
static bool cc_is_reachable(struct cc_card *card)
{
	u16 command;

	pci_read_config_word(card->pdev, PCI_COMMAND, &command);
	if (!(command & PCI_COMMAND_MEMORY))
		cc_control_restore_config(card);
	return !PCI_POSSIBLE_ERROR(readl(card->regs + CC_REG_STATE));
}

static int cc_await_link(struct cc_card *card)
{
	bool reachable;

	read_poll_timeout(cc_is_reachable, reachable, reachable || pci_channel_offline(card->pdev),
			  CC_RESET_POLL_US, CC_LINK_US, false, card);
	return reachable ? 0 : -ENODEV;
}

/* On success no DMA is under way, and none starts. */
static int cc_reset(struct cc_card *card)
{
	u64 limit_us = (u64)(CC_RESET_MS + READ_ONCE(timeout_ms)) * USEC_PER_MSEC;
	u32 state;
	int err;

	writel(CC_PCIE_COMMAND_RESET, card->regs + CC_REG_COMMAND);
	err = readl_poll_timeout(card->regs + CC_REG_STATE, state,
				 state == CC_PCIE_STATE_STOPPED || PCI_POSSIBLE_ERROR(state),
				 CC_RESET_POLL_US, limit_us);
	return PCI_POSSIBLE_ERROR(state) ? -ENOLINK : err;
}

/* Whether or not the card obeys the reset, it loses its way to memory. */
static int cc_quiesce(struct cc_card *card)
{
	int err = cc_reset(card);

	pci_clear_master(card->pdev);
	/* The completion of a read cannot pass the writes that are still on their way. */
	readl(card->regs + CC_REG_STATE);
	cc_rings_clear(&card->rings);
	return err;
}

static void cc_write_address(struct cc_card *card, unsigned int low, unsigned int high,
			     dma_addr_t address)
{
	writel(lower_32_bits(address), card->regs + low);
	writel(upper_32_bits(address), card->regs + high);
}

static void cc_upload(struct cc_card *card, const struct cc_microcode *code)
{
	__le32 hash[sizeof(code->header.hash) / sizeof(__le32)];
	unsigned int i;

	memcpy(hash, code->header.hash, sizeof(hash));
	for (i = 0; i < ARRAY_SIZE(hash); i++)
		writel(le32_to_cpu(hash[i]), card->regs + CC_REG_UPLOAD);
	for (i = 0; i < le32_to_cpu(code->header.word_count); i++) {
		writel(le32_to_cpu(code->words[i]), card->regs + CC_REG_UPLOAD);
		/* Thousands of writes, each of which may wait for the link's credits. */
		cond_resched();
	}
}

static int cc_start(struct cc_card *card)
{
	const struct cc_rings *rings = &card->rings;
	u32 state;

	cc_write_address(card, CC_REG_JOB_RING_LOW, CC_REG_JOB_RING_HIGH, rings->jobs.dma);
	cc_write_address(card, CC_REG_RESULT_RING_LOW, CC_REG_RESULT_RING_HIGH, rings->results.dma);
	cc_write_address(card, CC_REG_STATUS_LOW, CC_REG_STATUS_HIGH, rings->status_dma);
	writel(CC_RING_ORDER, card->regs + CC_REG_JOB_RING_ORDER);
	writel(CC_RING_ORDER, card->regs + CC_REG_RESULT_RING_ORDER);
	writel(CC_BATCH_JOBS, card->regs + CC_REG_REPORT_RESULTS);
	writel(CC_REPORT_US, card->regs + CC_REG_REPORT_MICROSECONDS);
	/* A reset goes back to the shipped microcode. */
	if (card->microcode)
		cc_upload(card, card->microcode);

	pci_set_master(card->pdev);
	writel(CC_PCIE_COMMAND_START, card->regs + CC_REG_COMMAND);
	state = readl(card->regs + CC_REG_STATE);
	if (PCI_POSSIBLE_ERROR(state))
		return -ENOLINK;
	return state == CC_PCIE_STATE_RUNNING ? 0 : -EIO;
}

/* Brings the card from any state to running, or else to its death. A paused card starts later. */
int cc_control_restart(struct cc_card *card)
{
	unsigned int tries = CC_RESTART_TRIES;
	int err;

	lockdep_assert_held(&card->control_lock);

	if (!cc_dispatch_stop(card))
		return -ENODEV;
	if (card->paused)
		return 0;

	do {
		err = cc_await_link(card) ?: cc_quiesce(card) ?: cc_start(card);
	} while (err == -ENOLINK && --tries);
	/* The error handlers are about to pause the card, and will restart it. */
	if (err && card->pdev->error_state == pci_channel_io_frozen)
		return 0;
	if (err) {
		pci_err(card->pdev, "giving up, as the card does not restart: %pe\n", ERR_PTR(err));
		pci_clear_master(card->pdev);
		cc_dispatch_kill(card);
		return err;
	}
	cc_dispatch_start(card);
	return 0;
}

/* Jobs wait for cc_control_resume(). */
void cc_control_pause(struct cc_card *card)
{
	mutex_lock(&card->control_lock);
	card->paused = true;
	if (cc_dispatch_stop(card) && !pci_channel_offline(card->pdev))
		cc_quiesce(card);
	mutex_unlock(&card->control_lock);
	cancel_delayed_work_sync(&card->watchdog);
}

int cc_control_resume(struct cc_card *card)
{
	int err;

	mutex_lock(&card->control_lock);
	card->paused = false;
	err = cc_control_restart(card);
	mutex_unlock(&card->control_lock);
	return err;
}

/* After this, nothing touches the registers or the rings. */
void cc_control_retire(struct cc_card *card)
{
	cc_dispatch_kill(card);
	cancel_delayed_work_sync(&card->watchdog);

	mutex_lock(&card->control_lock);
	cc_quiesce(card);
	mutex_unlock(&card->control_lock);
}

static void cc_watchdog(struct work_struct *work)
{
	struct cc_card *card = container_of(to_delayed_work(work), struct cc_card, watchdog);
	const char *fault;

	mutex_lock(&card->control_lock);
	fault = cc_dispatch_poll(card, msecs_to_jiffies(READ_ONCE(timeout_ms)));
	if (fault) {
		dev_warn_ratelimited(&card->pdev->dev, "resetting: %s (errors %#x)\n", fault,
				     readl(card->regs + CC_REG_ERRORS));
		atomic64_inc(&card->counters.resets);
		cc_control_restart(card);
	}
	mutex_unlock(&card->control_lock);
}

void cc_control_init(struct cc_card *card)
{
	mutex_init(&card->replace_lock);
	mutex_init(&card->control_lock);
	INIT_DELAYED_WORK(&card->watchdog, cc_watchdog);
}
