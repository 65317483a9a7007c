/* The module's entry point: its settings, and what it tells OpenSSL about itself. */
#include "provider.h"

#include <stdlib.h>
#include <string.h>

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/params.h>
#include <openssl/proverr.h>
#include <openssl/provider.h>

#include "card.h"
#include "counters.h"
#include "encoder.h"
#include "software.h"

enum { MOST_TIMEOUT_MS = 600000 };

static const OSSL_ALGORITHM *query_operation(void *provider, int operation, int *no_cache)
{
    static const OSSL_ALGORITHM keymgmt[] = {{EC_NAMES, PROPERTIES, keymgmt_functions, NULL}, {0}};
    static const OSSL_ALGORITHM keyexch[] = {{"ECDH", PROPERTIES, ecdh_functions, NULL}, {0}};

    (void)provider;
    *no_cache = 0;
    switch (operation) {
    case OSSL_OP_KEYMGMT:
        return keymgmt;
    case OSSL_OP_KEYEXCH:
        return keyexch;
    case OSSL_OP_ENCODER:
        return encoder_algorithms();
    default:
        return NULL;
    }
}

/* libssl takes a group only from the provider that manages its keys, and skips the others. */
static int get_capabilities(void *provider, const char *capability, OSSL_CALLBACK *callback,
                            void *argument)
{
    (void)provider;
    return strcmp(capability, "TLS-GROUP") == 0 &&
           OSSL_PROVIDER_get_capabilities(software.provider, capability, callback, argument);
}

static const OSSL_PARAM *gettable_params(void *provider)
{
    static const OSSL_PARAM gettable[] = {
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
        OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL),
        OSSL_PARAM_END,
    };

    (void)provider;
    return gettable;
}

static int get_params(void *provider, OSSL_PARAM params[])
{
    OSSL_PARAM *name = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_NAME);
    OSSL_PARAM *version = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_VERSION);
    OSSL_PARAM *status = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_STATUS);

    (void)provider;
    return (!name || OSSL_PARAM_set_utf8_ptr(name, "curvecard")) &&
           (!version || OSSL_PARAM_set_utf8_ptr(version, PROVIDER_VERSION)) &&
           (!status || OSSL_PARAM_set_int(status, 1));
}

static void teardown(void *provctx)
{
    struct provider *provider = provctx;

    counters_unmap(provider->counters);
    OPENSSL_free(provider);
}

/* A value from the provider's section of the configuration, or NULL. */
static const char *setting(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core,
                           const char *name)
{
    char *value = NULL;
    OSSL_PARAM query[] = {OSSL_PARAM_utf8_ptr(name, &value, 0), OSSL_PARAM_END};

    for (; core->function_id; core++)
        if (core->function_id == OSSL_FUNC_CORE_GET_PARAMS)
            OSSL_FUNC_core_get_params(core)(handle, query);
    return value && *value ? value : NULL;
}

static struct card *configured_card(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core)
{
    const char *device = setting(handle, core, "device");
    const char *timeout = setting(handle, core, "timeout_ms");
    unsigned long timeout_ms = 0;
    char *end;

    if (timeout && ((timeout_ms = strtoul(timeout, &end, 10)) > MOST_TIMEOUT_MS || *end)) {
        ERR_raise_data(ERR_LIB_PROV, PROV_R_INVALID_CONFIG_DATA,
                       "curvecard: timeout_ms is '%s', not a whole number from 0 to %d", timeout,
                       MOST_TIMEOUT_MS);
        return NULL;
    }
    return card_at(device ? device : secure_getenv("CURVECARD_DEVICE"), (unsigned)timeout_ms);
}

/* A server runs this once, as root, and its workers may lose both the privileges and the
 * environment. So everything that needs either happens here, except for opening the card. */
int OSSL_provider_init(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core,
                       const OSSL_DISPATCH **functions, void **provctx)
{
    static const OSSL_DISPATCH provider_functions[] = {
        DISPATCH(PROVIDER_QUERY_OPERATION, provider_query_operation, query_operation),
        DISPATCH(PROVIDER_GET_CAPABILITIES, provider_get_capabilities, get_capabilities),
        DISPATCH(PROVIDER_GETTABLE_PARAMS, provider_gettable_params, gettable_params),
        DISPATCH(PROVIDER_GET_PARAMS, provider_get_params, get_params),
        DISPATCH(PROVIDER_TEARDOWN, provider_teardown, teardown),
        {0},
    };
    struct card *card = configured_card(handle, core);
    struct provider *provider;

    if (!card || !software_load() || !(provider = OPENSSL_malloc(sizeof(*provider))))
        return 0;
    provider->card = card;
    provider->counters = counters_map(setting(handle, core, "counters"));
    *functions = provider_functions;
    *provctx = provider;
    return 1;
}
