// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Replaces the microcode with an image from the firmware loader. */

#include <crypto/sha2.h>
#include <linux/firmware.h>
#include <linux/pci.h>
#include <linux/slab.h>

#include "curvecard.h"

#define CC_FIRMWARE_DIR "curvecard/"

/* Returns what is wrong with an image, or NULL. */
static const char *cc_image_flaw(const struct firmware *image, unsigned int code_words)
{
	const struct cc_image_header *header = (const void *)image->data;
	u8 digest[SHA256_DIGEST_SIZE];
	size_t size;

	if (image->size < sizeof(*header) || le32_to_cpu(header->magic) != CC_IMAGE_MAGIC)
		return "it is not a microcode image";
	if (le32_to_cpu(header->version) != CC_IMAGE_VERSION || header->reserved)
		return "its format is unknown";
	if (!header->word_count || le32_to_cpu(header->word_count) > code_words)
		return "it has no words, or more than the card holds";

	size = le32_to_cpu(header->word_count) * sizeof(__le32);
	if (image->size != sizeof(*header) + size)
		return "its size does not match its header";

	sha256(image->data + sizeof(*header), size, digest);
	if (memcmp(digest, header->hash, sizeof(header->hash)))
		return "its words do not match its hash";
	return NULL;
}

/* A copy, as the loader would answer later requests for this name with an image that is held. */
static struct cc_microcode *cc_microcode_copy(const struct firmware *image, const char *name)
{
	const struct cc_image_header *header = (const void *)image->data;
	u32 word_count = le32_to_cpu(header->word_count);
	struct cc_microcode *code;

	code = kvmalloc(struct_size(code, words, word_count), GFP_KERNEL);
	if (!code)
		return ERR_PTR(-ENOMEM);

	strscpy(code->name, name, sizeof(code->name));
	code->header = *header;
	memcpy(code->words, header + 1, flex_array_size(code, words, word_count));
	return code;
}

/* NULL stands for the shipped microcode. */
static struct cc_microcode *cc_microcode_load(struct cc_card *card, const char *name)
{
	char path[sizeof(CC_FIRMWARE_DIR) + sizeof_field(struct cc_microcode, name)];
	const struct firmware *image;
	struct cc_microcode *code;
	const char *flaw;
	int err;

	if (!strcmp(name, CC_SHIPPED_MICROCODE))
		return NULL;
	if (!name[0] || name[0] == '.' || strchr(name, '/'))
		return ERR_PTR(-EINVAL);

	snprintf(path, sizeof(path), CC_FIRMWARE_DIR "%s", name);
	err = request_firmware_direct(&image, path, &card->pdev->dev);
	if (err)
		return ERR_PTR(err);

	flaw = cc_image_flaw(image, le16_to_cpu(card->info.code_words));
	if (flaw) {
		pci_err(card->pdev, "refusing %s: %s\n", path, flaw);
		code = ERR_PTR(-ENOEXEC);
	} else {
		code = cc_microcode_copy(image, name);
	}
	release_firmware(image);
	return code;
}

static void cc_set_draining(struct cc_card *card, bool draining)
{
	spin_lock(&card->lock);
	card->draining = draining;
	if (!draining)
		cc_queue_wake_all(card);
	spin_unlock(&card->lock);
}

static bool cc_is_drained(struct cc_card *card)
{
	bool drained;

	spin_lock(&card->lock);
	drained = card->state == CC_DEAD || (card->state == CC_RUNNING && !card->in_flight_jobs);
	spin_unlock(&card->lock);
	return drained;
}

/* Jobs that were written before this end under the old microcode. Frees or keeps @code. */
static int cc_microcode_install(struct cc_card *card, struct cc_microcode *code)
{
	int err;

	cc_set_draining(card, true);
	/* Without the control lock, since a job may need the watchdog in order to end. */
	err = wait_event_interruptible(card->drained, cc_is_drained(card));
	if (!err) {
		mutex_lock(&card->control_lock);
		swap(card->microcode, code);
		err = cc_control_restart(card);
		mutex_unlock(&card->control_lock);
	}
	cc_set_draining(card, false);
	kvfree(code);

	return err ?: cc_identify_again(card);
}

/* @name must fit in a struct cc_microcode. */
int cc_microcode_replace(struct cc_card *card, const char *name)
{
	struct cc_microcode *code;
	int err;

	if (mutex_lock_interruptible(&card->replace_lock))
		return -ERESTARTSYS;

	code = cc_microcode_load(card, name);
	err = IS_ERR(code) ? PTR_ERR(code) : cc_microcode_install(card, code);
	if (!err)
		pci_info(card->pdev, "microcode is now %s\n", name);

	mutex_unlock(&card->replace_lock);
	return err;
}
