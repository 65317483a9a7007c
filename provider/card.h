/* A card as the operations see it: it gives a verdict, or a reason to use software. */
#ifndef CARD_H
#define CARD_H

#include "curve.h"
#include "outcome.h"

struct card;

/* Touches no device. A NULL `path` and a zero `timeout_ms` are libcurvecard's defaults.
 * The card lasts as long as the process, and instances with the same settings share it. */
struct card *card_at(const char *path, unsigned timeout_ms);

/* These are curvecard_mul() and curvecard_check() on a curve that has `for_card`.
 * They leave the reason for a refusal on OpenSSL's error stack. */
enum outcome card_mul(struct card *card, const struct curve *curve, const BIGNUM *scalar,
                      const struct curvecard_point *point, uint8_t *x, uint8_t *y);
enum outcome card_check(struct card *card, const struct curve *curve,
                        const struct curvecard_point *point);

#endif
