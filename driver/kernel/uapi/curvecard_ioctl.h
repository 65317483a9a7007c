/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The device node's one ioctl. User space includes this file too. */
#ifndef CURVECARD_IOCTL_H
#define CURVECARD_IOCTL_H

#include <linux/ioctl.h>
#include <linux/types.h>

/*
 * A number that tells this open file from every other, as SO_COOKIE does for a
 * socket. fstat() cannot, since all of them share the node's inode.
 */
#define CURVECARD_GET_COOKIE _IOR(0xCC, 0x40, __u64)

#endif
