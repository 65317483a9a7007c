#include "key.h"

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/params.h>

#include "software.h"

struct key *key_wrap(const struct provider *provider, void *software_key)
{
    struct key *key = software_key ? OPENSSL_malloc(sizeof(*key)) : NULL;

    if (key)
        *key = (struct key){.provider = provider, .software = software_key, .references = 1};
    else
        software.keymgmt.free(software_key);
    return key;
}

void *key_unwrap(const struct key *key)
{
    return key ? key->software : NULL;
}

struct key *key_hold(struct key *key)
{
    if (key)
        atomic_fetch_add(&key->references, 1);
    return key;
}

void key_release(struct key *key)
{
    if (!key || atomic_fetch_sub(&key->references, 1) > 1)
        return;
    software.keymgmt.free(key->software);
    OPENSSL_free(key);
}

/* Whether the key has this parameter. Its absence is no error of the caller's. */
static bool fetch(const struct key *key, OSSL_PARAM *param)
{
    OSSL_PARAM query[] = {*param, OSSL_PARAM_END};
    bool answered;

    ERR_set_mark();
    answered = software.keymgmt.get_params(key->software, query);
    ERR_pop_to_mark();
    *param = query[0];
    return answered && OSSL_PARAM_modified(param);
}

const struct curve *key_curve(const struct key *key)
{
    char name[CURVE_NAME_BYTES];
    OSSL_PARAM param = OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, name, sizeof(name));

    return curve_named(fetch(key, &param) ? name : "");
}

BIGNUM *key_number(const struct key *key, const char *name)
{
    uint8_t bytes[NUMBER_BYTES];
    OSSL_PARAM param = OSSL_PARAM_BN(name, bytes, sizeof(bytes));
    BIGNUM *number = BN_secure_new();

    if (number && fetch(key, &param) && OSSL_PARAM_get_BN(&param, &number)) {
        BN_set_flags(number, BN_FLG_CONSTTIME);
    } else {
        BN_clear_free(number);
        number = NULL;
    }
    OPENSSL_cleanse(bytes, sizeof(bytes));
    return number;
}

bool key_public_point(const struct key *key, uint8_t storage[POINT_BYTES],
                      struct curvecard_point *point)
{
    OSSL_PARAM param =
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, storage, POINT_BYTES);
    size_t size;

    if (!fetch(key, &param) || storage[0] != POINT_CONVERSION_UNCOMPRESSED)
        return false;
    size = param.return_size / 2;
    point->x = (struct curvecard_number){storage + 1, size};
    point->y = (struct curvecard_number){storage + 1 + size, size};
    return true;
}
