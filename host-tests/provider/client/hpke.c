/* HPKE, which derives its keys from seeds. OpenSSL has it from 3.2. */
#include <stdlib.h>
#include <string.h>

#include "client.h"

#if OPENSSL_VERSION_PREREQ(3, 2)
#include <openssl/hpke.h>

static bool seal_and_open(OSSL_HPKE_SUITE suite, EVP_PKEY *key, const struct bytes *public)
{
    static const unsigned char message[] = "message";
    OSSL_HPKE_CTX *sender =
        OSSL_HPKE_CTX_new(OSSL_HPKE_MODE_BASE, suite, OSSL_HPKE_ROLE_SENDER, NULL, NULL);
    OSSL_HPKE_CTX *receiver =
        OSSL_HPKE_CTX_new(OSSL_HPKE_MODE_BASE, suite, OSSL_HPKE_ROLE_RECEIVER, NULL, NULL);
    struct bytes share = {.size = sizeof(share.at)}, sealed = share, opened = share;
    bool ok = OSSL_HPKE_encap(sender, share.at, &share.size, public->at, public->size, NULL, 0) &&
              OSSL_HPKE_seal(sender, sealed.at, &sealed.size, NULL, 0, message, sizeof(message)) &&
              OSSL_HPKE_decap(receiver, share.at, share.size, key, NULL, 0) &&
              OSSL_HPKE_open(receiver, opened.at, &opened.size, NULL, 0, sealed.at, sealed.size) &&
              memcmp(opened.at, message, sizeof(message)) == 0;

    OSSL_HPKE_CTX_free(sender);
    OSSL_HPKE_CTX_free(receiver);
    return ok;
}

bool command_hpke(char **words)
{
    const OSSL_HPKE_SUITE suite = {atoi(words[0]), OSSL_HPKE_KDF_ID_HKDF_SHA256,
                                   OSSL_HPKE_AEAD_ID_AES_GCM_128};
    const struct bytes seed = from_hex(words[1]);
    struct bytes public = {.size = sizeof(public.at)};
    EVP_PKEY *key = NULL;
    bool ok =
        OSSL_HPKE_keygen(suite, public.at, &public.size, &key, seed.at, seed.size, NULL, NULL) &&
        seal_and_open(suite, key, &public);

    if (ok)
        print_hex(public.at, public.size, '\n');
    EVP_PKEY_free(key);
    return ok;
}
#else
bool command_hpke(char **words)
{
    (void)words;
    return false;
}
#endif
