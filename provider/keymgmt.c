/* Key management. Generation and validation aside, it is the default provider's. */
#include "key.h"
#include "keycheck.h"
#include "keygen.h"
#include "software.h"

static void *unwrap_to_change(void *keydata)
{
    struct key *key = keydata;

    if (key)
        key->point_is_valid = false;
    return key_unwrap(key);
}

static void *new_key(void *provider)
{
    return key_wrap(provider, software.keymgmt.new(software.provctx));
}

static void free_key(void *key)
{
    key_release(key);
}

static void *duplicate(const void *keydata, int selection)
{
    const struct key *key = keydata;

    return key ? key_wrap(key->provider, software.keymgmt.dup(key->software, selection)) : NULL;
}

static int has(const void *key, int selection)
{
    return software.keymgmt.has(key_unwrap(key), selection);
}

static int match(const void *key, const void *other, int selection)
{
    return software.keymgmt.match(key_unwrap(key), key_unwrap(other), selection);
}

static int import(void *key, int selection, const OSSL_PARAM params[])
{
    return software.keymgmt.import(unwrap_to_change(key), selection, params);
}

static const OSSL_PARAM *import_types(int selection)
{
    return software.keymgmt.import_types(selection);
}

static int export(void *key, int selection, OSSL_CALLBACK *callback, void *argument)
{
    return software.keymgmt.export(key_unwrap(key), selection, callback, argument);
}

static const OSSL_PARAM *export_types(int selection)
{
    return software.keymgmt.export_types(selection);
}

static int get_params(void *key, OSSL_PARAM params[])
{
    return software.keymgmt.get_params(key_unwrap(key), params);
}

static const OSSL_PARAM *gettable_params(void *provider)
{
    (void)provider;
    return software.keymgmt.gettable_params(software.provctx);
}

static int set_params(void *key, const OSSL_PARAM params[])
{
    return software.keymgmt.set_params(unwrap_to_change(key), params);
}

static const OSSL_PARAM *settable_params(void *provider)
{
    (void)provider;
    return software.keymgmt.settable_params(software.provctx);
}

/* We offer no ECDSA, so OpenSSL exports the key to a provider that does. */
static const char *operation_name(int operation)
{
    return software.keymgmt.query_operation_name(operation);
}

const OSSL_DISPATCH keymgmt_functions[] = {
    DISPATCH(KEYMGMT_NEW, keymgmt_new, new_key),
    DISPATCH(KEYMGMT_FREE, keymgmt_free, free_key),
    DISPATCH(KEYMGMT_DUP, keymgmt_dup, duplicate),
    DISPATCH(KEYMGMT_HAS, keymgmt_has, has),
    DISPATCH(KEYMGMT_MATCH, keymgmt_match, match),
    DISPATCH(KEYMGMT_IMPORT, keymgmt_import, import),
    DISPATCH(KEYMGMT_IMPORT_TYPES, keymgmt_import_types, import_types),
    DISPATCH(KEYMGMT_EXPORT, keymgmt_export, export),
    DISPATCH(KEYMGMT_EXPORT_TYPES, keymgmt_export_types, export_types),
    DISPATCH(KEYMGMT_GET_PARAMS, keymgmt_get_params, get_params),
    DISPATCH(KEYMGMT_GETTABLE_PARAMS, keymgmt_gettable_params, gettable_params),
    DISPATCH(KEYMGMT_SET_PARAMS, keymgmt_set_params, set_params),
    DISPATCH(KEYMGMT_SETTABLE_PARAMS, keymgmt_settable_params, settable_params),
    DISPATCH(KEYMGMT_QUERY_OPERATION_NAME, keymgmt_query_operation_name, operation_name),
    DISPATCH(KEYMGMT_VALIDATE, keymgmt_validate, keycheck_validate),
    DISPATCH(KEYMGMT_GEN_INIT, keymgmt_gen_init, keygen_init),
    DISPATCH(KEYMGMT_GEN_SET_TEMPLATE, keymgmt_gen_set_template, keygen_set_template),
    DISPATCH(KEYMGMT_GEN_SET_PARAMS, keymgmt_gen_set_params, keygen_set_params),
    DISPATCH(KEYMGMT_GEN_SETTABLE_PARAMS, keymgmt_gen_settable_params, keygen_settable_params),
    DISPATCH(KEYMGMT_GEN, keymgmt_gen, keygen_generate),
    DISPATCH(KEYMGMT_GEN_CLEANUP, keymgmt_gen_cleanup, keygen_cleanup),
    {0},
};
