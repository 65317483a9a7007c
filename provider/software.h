/* OpenSSL's default provider, which holds every key and does whatever the card does not.
 *
 * It lives in a library context of its own, where no fetch can lead back to us. We call its
 * dispatch functions directly, so parameters, results and errors are exactly its own.
 */
#ifndef SOFTWARE_H
#define SOFTWARE_H

#include <stdbool.h>

#include <openssl/core_dispatch.h>
#include <openssl/types.h>

#define EC_NAMES "EC:id-ecPublicKey:1.2.840.10045.2.1"

#define SOFTWARE_KEYMGMT(X)                                                                        \
    X(keymgmt, new, KEYMGMT_NEW)                                                                   \
    X(keymgmt, free, KEYMGMT_FREE)                                                                 \
    X(keymgmt, dup, KEYMGMT_DUP)                                                                   \
    X(keymgmt, has, KEYMGMT_HAS)                                                                   \
    X(keymgmt, match, KEYMGMT_MATCH)                                                               \
    X(keymgmt, validate, KEYMGMT_VALIDATE)                                                         \
    X(keymgmt, import, KEYMGMT_IMPORT)                                                             \
    X(keymgmt, import_types, KEYMGMT_IMPORT_TYPES)                                                 \
    X(keymgmt, export, KEYMGMT_EXPORT)                                                             \
    X(keymgmt, export_types, KEYMGMT_EXPORT_TYPES)                                                 \
    X(keymgmt, get_params, KEYMGMT_GET_PARAMS)                                                     \
    X(keymgmt, gettable_params, KEYMGMT_GETTABLE_PARAMS)                                           \
    X(keymgmt, set_params, KEYMGMT_SET_PARAMS)                                                     \
    X(keymgmt, settable_params, KEYMGMT_SETTABLE_PARAMS)                                           \
    X(keymgmt, query_operation_name, KEYMGMT_QUERY_OPERATION_NAME)                                 \
    X(keymgmt, gen_init, KEYMGMT_GEN_INIT)                                                         \
    X(keymgmt, gen_set_template, KEYMGMT_GEN_SET_TEMPLATE)                                         \
    X(keymgmt, gen_set_params, KEYMGMT_GEN_SET_PARAMS)                                             \
    X(keymgmt, gen_settable_params, KEYMGMT_GEN_SETTABLE_PARAMS)                                   \
    X(keymgmt, gen, KEYMGMT_GEN)                                                                   \
    X(keymgmt, gen_cleanup, KEYMGMT_GEN_CLEANUP)

#define SOFTWARE_KEYEXCH(X)                                                                        \
    X(keyexch, newctx, KEYEXCH_NEWCTX)                                                             \
    X(keyexch, freectx, KEYEXCH_FREECTX)                                                           \
    X(keyexch, dupctx, KEYEXCH_DUPCTX)                                                             \
    X(keyexch, init, KEYEXCH_INIT)                                                                 \
    X(keyexch, set_peer, KEYEXCH_SET_PEER)                                                         \
    X(keyexch, derive, KEYEXCH_DERIVE)                                                             \
    X(keyexch, get_ctx_params, KEYEXCH_GET_CTX_PARAMS)                                             \
    X(keyexch, gettable_ctx_params, KEYEXCH_GETTABLE_CTX_PARAMS)                                   \
    X(keyexch, set_ctx_params, KEYEXCH_SET_CTX_PARAMS)                                             \
    X(keyexch, settable_ctx_params, KEYEXCH_SETTABLE_CTX_PARAMS)

#define SOFTWARE_MEMBER(operation, name, ID) OSSL_FUNC_##operation##_##name##_fn *name;

/* Valid and constant once software_load() has succeeded. */
extern struct software {
    OSSL_LIB_CTX *libctx;
    OSSL_PROVIDER *provider;
    void *provctx;
    struct {
        SOFTWARE_KEYMGMT(SOFTWARE_MEMBER)
    } keymgmt;
    struct {
        SOFTWARE_KEYEXCH(SOFTWARE_MEMBER)
    } keyexch;
} software;

bool software_load(void);
/* The default provider's table for an operation. Never NULL. */
const OSSL_ALGORITHM *software_algorithms(int operation);
/* The entry with this id, or else the table's last, whose function is NULL. */
const OSSL_DISPATCH *software_function(const OSSL_DISPATCH *functions, int id);

#endif
