#include "software.h"

#include <pthread.h>
#include <string.h>

#include <openssl/crypto.h>
#include <openssl/provider.h>

struct software software;

static bool loaded;

const OSSL_ALGORITHM *software_algorithms(int operation)
{
    static const OSSL_ALGORITHM none[] = {{0}};
    int no_cache;
    const OSSL_ALGORITHM *algorithms =
        OSSL_PROVIDER_query_operation(software.provider, operation, &no_cache);

    return algorithms ? algorithms : none;
}

const OSSL_DISPATCH *software_function(const OSSL_DISPATCH *functions, int id)
{
    while (functions->function_id && functions->function_id != id)
        functions++;
    return functions;
}

static const OSSL_DISPATCH *find_algorithm(int operation, const char *names)
{
    const OSSL_ALGORITHM *algorithm = software_algorithms(operation);

    while (algorithm->algorithm_names && strcmp(algorithm->algorithm_names, names) != 0)
        algorithm++;
    return algorithm->implementation;
}

static bool bind_functions(void)
{
    const OSSL_DISPATCH *keymgmt = find_algorithm(OSSL_OP_KEYMGMT, EC_NAMES);
    const OSSL_DISPATCH *keyexch = find_algorithm(OSSL_OP_KEYEXCH, "ECDH");
    bool found = keymgmt && keyexch;

#define BIND(operation, name, ID)                                                                  \
    software.operation.name =                                                                      \
        OSSL_FUNC_##operation##_##name(software_function(operation, OSSL_FUNC_##ID));              \
    found &= software.operation.name != NULL;
    if (found) {
        SOFTWARE_KEYMGMT(BIND)
        SOFTWARE_KEYEXCH(BIND)
    }
    return found;
}

/* The context is never freed: each thread that drew random numbers from it returns to it on exit,
 * which may be long after the provider was unloaded. */
static void load(void)
{
    software.libctx = OSSL_LIB_CTX_new();
    if (!software.libctx || !(software.provider = OSSL_PROVIDER_load(software.libctx, "default")))
        return;
    software.provctx = OSSL_PROVIDER_get0_provider_ctx(software.provider);
    loaded = bind_functions();
}

bool software_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    return pthread_once(&once, load) == 0 && loaded;
}
