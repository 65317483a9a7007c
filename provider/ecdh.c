/* The life of an ECDH context. */
#include "ecdh.h"

#include "software.h"

static void free_context(void *context)
{
    struct ecdh *ecdh = context;

    software.keyexch.freectx(ecdh->software);
    key_release(ecdh->key);
    key_release(ecdh->peer);
    OPENSSL_free(ecdh);
}

static struct ecdh *wrap(void *software_context, struct key *key, struct key *peer)
{
    struct ecdh *ecdh;

    if (!software_context)
        return NULL;
    if ((ecdh = OPENSSL_malloc(sizeof(*ecdh))))
        *ecdh = (struct ecdh){software_context, key_hold(key), key_hold(peer)};
    else
        software.keyexch.freectx(software_context);
    return ecdh;
}

static void *new_context(void *provider)
{
    (void)provider;
    return wrap(software.keyexch.newctx(software.provctx), NULL, NULL);
}

static void *duplicate(void *context)
{
    struct ecdh *ecdh = context;

    return wrap(software.keyexch.dupctx(ecdh->software), ecdh->key, ecdh->peer);
}

static void replace(struct key **held, struct key *key)
{
    key_hold(key);
    key_release(*held);
    *held = key;
}

static int init(void *context, void *keydata, const OSSL_PARAM params[])
{
    struct ecdh *ecdh = context;
    struct key *key = keydata;

    if (!key || !software.keyexch.init(ecdh->software, key->software, params))
        return 0;
    replace(&ecdh->key, key);
    return 1;
}

static int set_peer(void *context, void *keydata)
{
    struct ecdh *ecdh = context;
    struct key *peer = keydata;

    if (!peer || !software.keyexch.set_peer(ecdh->software, peer->software))
        return 0;
    replace(&ecdh->peer, peer);
    return 1;
}

static int get_params(void *context, OSSL_PARAM params[])
{
    return software.keyexch.get_ctx_params(((struct ecdh *)context)->software, params);
}

static const OSSL_PARAM *gettable_params(void *context, void *provider)
{
    struct ecdh *ecdh = context;

    (void)provider;
    return software.keyexch.gettable_ctx_params(ecdh ? ecdh->software : NULL, software.provctx);
}

static int set_params(void *context, const OSSL_PARAM params[])
{
    return software.keyexch.set_ctx_params(((struct ecdh *)context)->software, params);
}

static const OSSL_PARAM *settable_params(void *context, void *provider)
{
    struct ecdh *ecdh = context;

    (void)provider;
    return software.keyexch.settable_ctx_params(ecdh ? ecdh->software : NULL, software.provctx);
}

const OSSL_DISPATCH ecdh_functions[] = {
    DISPATCH(KEYEXCH_NEWCTX, keyexch_newctx, new_context),
    DISPATCH(KEYEXCH_FREECTX, keyexch_freectx, free_context),
    DISPATCH(KEYEXCH_DUPCTX, keyexch_dupctx, duplicate),
    DISPATCH(KEYEXCH_INIT, keyexch_init, init),
    DISPATCH(KEYEXCH_SET_PEER, keyexch_set_peer, set_peer),
    DISPATCH(KEYEXCH_DERIVE, keyexch_derive, ecdh_derive),
    DISPATCH(KEYEXCH_GET_CTX_PARAMS, keyexch_get_ctx_params, get_params),
    DISPATCH(KEYEXCH_GETTABLE_CTX_PARAMS, keyexch_gettable_ctx_params, gettable_params),
    DISPATCH(KEYEXCH_SET_CTX_PARAMS, keyexch_set_ctx_params, set_params),
    DISPATCH(KEYEXCH_SETTABLE_CTX_PARAMS, keyexch_settable_ctx_params, settable_params),
    {0},
};
