#include <string.h>

#include <openssl/core_names.h>
#include <openssl/param_build.h>

#include "client.h"

bool set_options(EVP_PKEY_CTX *context, char **options)
{
    for (; options && *options; options++) {
        char *value = *options;
        const char *name = strsep(&value, ":");

        if (EVP_PKEY_CTX_ctrl_str(context, name, value) <= 0)
            return false;
    }
    return true;
}

EVP_PKEY *generate(const char *curve, char **options)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, "EC", NULL);
    EVP_PKEY *key = NULL;

    if (EVP_PKEY_keygen_init(context) > 0 && EVP_PKEY_CTX_set_group_name(context, curve) > 0 &&
        set_options(context, options))
        EVP_PKEY_keygen(context, &key);
    EVP_PKEY_CTX_free(context);
    return key;
}

EVP_PKEY *import(const char *curve, const char *private_hex, const char *point_hex)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, "EC", NULL);
    OSSL_PARAM_BLD *builder = OSSL_PARAM_BLD_new();
    OSSL_PARAM *params;
    EVP_PKEY *key = NULL;
    BIGNUM *private = NULL;
    unsigned char point[256];
    size_t size;

    OSSL_PARAM_BLD_push_utf8_string(builder, OSSL_PKEY_PARAM_GROUP_NAME, curve, 0);
    if (private_hex && BN_hex2bn(&private, private_hex))
        OSSL_PARAM_BLD_push_BN(builder, OSSL_PKEY_PARAM_PRIV_KEY, private);
    if (point_hex && OPENSSL_hexstr2buf_ex(point, sizeof(point), &size, point_hex, '\0'))
        OSSL_PARAM_BLD_push_octet_string(builder, OSSL_PKEY_PARAM_PUB_KEY, point, size);
    params = OSSL_PARAM_BLD_to_param(builder);
    if (EVP_PKEY_fromdata_init(context) > 0)
        EVP_PKEY_fromdata(context, &key, EVP_PKEY_KEYPAIR, params);
    OSSL_PARAM_free(params);
    OSSL_PARAM_BLD_free(builder);
    BN_free(private);
    EVP_PKEY_CTX_free(context);
    return key;
}

void print_hex(const unsigned char *bytes, size_t size, char end)
{
    for (size_t i = 0; i < size; i++)
        printf("%02x", bytes[i]);
    putchar(end);
}

void print_pair(EVP_PKEY *key, char end)
{
    BIGNUM *private = NULL;
    unsigned char *point = NULL;
    size_t size = EVP_PKEY_get1_encoded_public_key(key, &point);

    if (EVP_PKEY_get_bn_param(key, OSSL_PKEY_PARAM_PRIV_KEY, &private))
        BN_print_fp(stdout, private);
    putchar(' ');
    print_hex(point, size, end);
    BN_free(private);
    OPENSSL_free(point);
}
