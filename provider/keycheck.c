#include "keycheck.h"

#include <openssl/core_names.h>

#include "card.h"
#include "counters.h"
#include "software.h"

static bool check_point_in_software(const struct key *key, int check_type)
{
    return software.keymgmt.validate(key->software, OSSL_KEYMGMT_SELECT_PUBLIC_KEY, check_type);
}

bool keycheck_on_curve(const struct key *key)
{
    return key->point_is_valid || check_point_in_software(key, OSSL_KEYMGMT_VALIDATE_QUICK_CHECK);
}

static bool has_cofactor_one(const struct key *key)
{
    BIGNUM *cofactor = key_number(key, OSSL_PKEY_PARAM_EC_COFACTOR);
    bool is_one = cofactor && BN_is_one(cofactor);

    BN_clear_free(cofactor);
    return is_one;
}

bool keycheck_subgroup_in_software(struct key *key)
{
    if (key->point_is_valid || has_cofactor_one(key))
        return true;
    return key->point_is_valid = check_point_in_software(key, OSSL_KEYMGMT_VALIDATE_FULL_CHECK);
}

static enum outcome check_point_on_card(const struct key *key, const struct curve *curve)
{
    uint8_t storage[POINT_BYTES];
    struct curvecard_point point;

    if (!curve->for_card)
        return SOFTWARE_CURVE;
    if (!key_public_point(key, storage, &point))
        return SOFTWARE_FAULT;
    return card_check(key->provider->card, curve, &point);
}

static bool check_point(struct key *key)
{
    const struct curve *curve = key_curve(key);
    enum outcome outcome;

    if (!keycheck_on_curve(key))
        return false;
    outcome = check_point_on_card(key, curve);
    counters_add(key->provider->counters, curve, OPERATION_CHECK, outcome);
    if (needs_software(outcome))
        return key->point_is_valid = check_point_in_software(key, OSSL_KEYMGMT_VALIDATE_FULL_CHECK);
    return key->point_is_valid = outcome == CARD_DONE;
}

/* The full check of a public key is the one that every peer's key gets. The rest are rare, and
 * where they take in the public key, the default provider checks its subgroup too. */
int keycheck_validate(const void *keydata, int selection, int check_type)
{
    struct key *key = (struct key *)keydata;

    if (selection == OSSL_KEYMGMT_SELECT_PUBLIC_KEY &&
        check_type == OSSL_KEYMGMT_VALIDATE_FULL_CHECK)
        return check_point(key);
    return software.keymgmt.validate(key->software, selection, check_type);
}
