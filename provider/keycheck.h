/* Key validation. */
#ifndef KEYCHECK_H
#define KEYCHECK_H

#include "key.h"

OSSL_FUNC_keymgmt_validate_fn keycheck_validate;

/* These leave the reason for a refusal on OpenSSL's error stack. */

/* Whether the public point exists, is finite and is on the curve. It multiplies nothing. */
bool keycheck_on_curve(const struct key *key);
/* Whether a point on the curve is in the generator's subgroup. It multiplies only if it must. */
bool keycheck_subgroup_in_software(struct key *key);

#endif
