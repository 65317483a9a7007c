/* One loaded instance of the provider, and the operations that it offers. */
#ifndef PROVIDER_H
#define PROVIDER_H

#include <openssl/core_dispatch.h>

#define PROPERTIES "provider=curvecard"

struct provider {
    struct card *card;
    struct counters *counters; /* NULL if nobody counts. */
};

/* A dispatch table's entry. The compiler checks `function` against OpenSSL's typedef. */
#define DISPATCH(ID, type, function)                                                               \
    {                                                                                              \
        OSSL_FUNC_##ID, (void (*)(void)) _Generic(function, OSSL_FUNC_##type##_fn * : function)    \
    }

extern const OSSL_DISPATCH keymgmt_functions[];
extern const OSSL_DISPATCH ecdh_functions[];

#endif
