/* The shared secret: plain or cofactor ECDH, then the X9.63 KDF if the caller chose it. */
#include <string.h>

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/kdf.h>
#include <openssl/params.h>
#include <openssl/proverr.h>

#include "card.h"
#include "counters.h"
#include "ecdh.h"
#include "keycheck.h"
#include "software.h"

struct settings {
    int cofactor_mode;
    char kdf[32]; /* Empty for none. */
    char digest[80];
    size_t kdf_size;
    void *shared_info;
    size_t shared_info_size;
};

static bool read_settings(const struct ecdh *ecdh, struct settings *settings)
{
    OSSL_PARAM query[] = {
        OSSL_PARAM_octet_ptr(OSSL_EXCHANGE_PARAM_KDF_UKM, &settings->shared_info, 0),
        OSSL_PARAM_int(OSSL_EXCHANGE_PARAM_EC_ECDH_COFACTOR_MODE, &settings->cofactor_mode),
        OSSL_PARAM_utf8_string(OSSL_EXCHANGE_PARAM_KDF_TYPE, settings->kdf, sizeof(settings->kdf)),
        OSSL_PARAM_utf8_string(OSSL_EXCHANGE_PARAM_KDF_DIGEST, settings->digest,
                               sizeof(settings->digest)),
        OSSL_PARAM_size_t(OSSL_EXCHANGE_PARAM_KDF_OUTLEN, &settings->kdf_size),
        OSSL_PARAM_END,
    };
    bool ok = software.keyexch.get_ctx_params(ecdh->software, query);

    settings->shared_info_size = query[0].return_size;
    return ok;
}

/* The card admits only points of the subgroup, so the scalar may be reduced by its order. */
static BIGNUM *effective_scalar(const struct key *key, const EC_GROUP *group, bool cofactor_mode)
{
    const BIGNUM *factor = cofactor_mode ? EC_GROUP_get0_cofactor(group) : BN_value_one();
    BIGNUM *scalar = key_number(key, OSSL_PKEY_PARAM_PRIV_KEY);
    BN_CTX *context = BN_CTX_secure_new_ex(software.libctx);

    if (!scalar || !context ||
        !BN_mod_mul(scalar, scalar, factor, EC_GROUP_get0_order(group), context)) {
        BN_clear_free(scalar);
        scalar = NULL;
    }
    BN_CTX_free(context);
    return scalar;
}

static enum outcome multiply_on_card(const struct ecdh *ecdh, const struct curve *curve,
                                     struct settings *settings, uint8_t *x)
{
    uint8_t storage[POINT_BYTES];
    struct curvecard_point point;
    enum outcome outcome;
    BIGNUM *scalar;

    if (!curve->for_card)
        return SOFTWARE_CURVE;
    if (!read_settings(ecdh, settings) || !key_public_point(ecdh->peer, storage, &point) ||
        !(scalar = effective_scalar(ecdh->key, curve->group, settings->cofactor_mode)))
        return SOFTWARE_FAULT;
    outcome = card_mul(ecdh->key->provider->card, curve, scalar, &point, x, NULL);
    BN_clear_free(scalar);
    return outcome;
}

static bool run_kdf(struct settings *settings, uint8_t *x, size_t x_size, uint8_t *output)
{
    const OSSL_PARAM params[] = {
        OSSL_PARAM_utf8_string(OSSL_KDF_PARAM_DIGEST, settings->digest, strlen(settings->digest)),
        OSSL_PARAM_octet_string(OSSL_KDF_PARAM_KEY, x, x_size),
        OSSL_PARAM_octet_string(OSSL_KDF_PARAM_INFO, settings->shared_info,
                                settings->shared_info_size),
        OSSL_PARAM_END,
    };
    EVP_KDF *kdf = EVP_KDF_fetch(software.libctx, settings->kdf, NULL);
    EVP_KDF_CTX *context = kdf ? EVP_KDF_CTX_new(kdf) : NULL;
    bool ok = context && EVP_KDF_derive(context, output, settings->kdf_size, params) > 0;

    EVP_KDF_CTX_free(context);
    EVP_KDF_free(kdf);
    return ok;
}

/* As in the default provider, a short buffer truncates a raw secret, and is an error for a KDF. */
static bool deliver(struct settings *settings, uint8_t *x, size_t x_size, uint8_t *secret,
                    size_t *secret_size, size_t room)
{
    if (!settings->kdf[0]) {
        *secret_size = room < x_size ? room : x_size;
        memcpy(secret, x, *secret_size);
        return room > 0;
    }
    if (room < settings->kdf_size) {
        ERR_raise(ERR_LIB_PROV, PROV_R_OUTPUT_BUFFER_TOO_SMALL);
        return false;
    }
    *secret_size = settings->kdf_size;
    return run_kdf(settings, x, x_size, secret);
}

int ecdh_derive(void *context, uint8_t *secret, size_t *secret_size, size_t room)
{
    const struct ecdh *ecdh = context;
    const struct curve *curve;
    struct settings settings;
    uint8_t x[NUMBER_BYTES];
    enum outcome outcome;
    bool ok;

    /* A query for the size, or a missing key, which the default provider reports. */
    if (!secret || !ecdh->key || !ecdh->peer ||
        !software.keymgmt.has(ecdh->key->software, OSSL_KEYMGMT_SELECT_PRIVATE_KEY))
        return software.keyexch.derive(ecdh->software, secret, secret_size, room);
    if (!keycheck_on_curve(ecdh->peer))
        return 0;

    curve = key_curve(ecdh->key);
    outcome = multiply_on_card(ecdh, curve, &settings, x);
    counters_add(ecdh->key->provider->counters, curve, OPERATION_DERIVE, outcome);
    if (needs_software(outcome))
        return keycheck_subgroup_in_software(ecdh->peer) &&
               software.keyexch.derive(ecdh->software, secret, secret_size, room);

    ok = outcome == CARD_DONE && deliver(&settings, x, curvecard_curve_field_bytes(curve->for_card),
                                         secret, secret_size, room);
    OPENSSL_cleanse(x, sizeof(x));
    return ok;
}
