/* ECDH key exchange. */
#ifndef ECDH_H
#define ECDH_H

#include "key.h"

struct ecdh {
    void *software; /* The default provider's context keeps the settings, ready to take over. */
    struct key *key, *peer;
};

OSSL_FUNC_keyexch_derive_fn ecdh_derive;

#endif
