/* Usage: host-cost CURVE OPERATION ROUNDS...
 *
 * Runs each operation through EVP, and has callgrind dump what its rounds took in all threads. As
 * in TLS, each exchange has fresh keys, and one key makes all the signatures.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <openssl/err.h>
#include <openssl/evp.h>
#include <valgrind/callgrind.h>

/* They pay for what a process does once: opening the card, testing it, and caching algorithms. */
enum { UNCOUNTED_ROUNDS = 2 };

static const unsigned char message[64];

struct round {
    EVP_PKEY *key, *peer;
    EVP_PKEY_CTX *exchange;
    unsigned char output[160];
    size_t size;
};

static void require(bool ok)
{
    if (ok)
        return;
    ERR_print_errors_fp(stderr);
    exit(EXIT_FAILURE);
}

/* As a TLS server does it: first the curve's parameters, for the client's share, and then a key. */
static EVP_PKEY *generate(const char *curve)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, curve[0] == 'X' ? curve : "EC", NULL);
    EVP_PKEY *parameters = NULL, *key = NULL;

    require(EVP_PKEY_paramgen_init(context) > 0 &&
            EVP_PKEY_CTX_set_group_name(context, curve) > 0 &&
            EVP_PKEY_paramgen(context, &parameters) > 0);
    EVP_PKEY_CTX_free(context);
    context = EVP_PKEY_CTX_new_from_pkey(NULL, parameters, NULL);
    require(EVP_PKEY_keygen_init(context) > 0 && EVP_PKEY_keygen(context, &key) > 0);
    EVP_PKEY_CTX_free(context);
    EVP_PKEY_free(parameters);
    return key;
}

/* As it would come from the network: known by its encoding alone. */
static EVP_PKEY *receive(EVP_PKEY *sent)
{
    EVP_PKEY *key = EVP_PKEY_new();
    unsigned char *encoded;
    size_t size = EVP_PKEY_get1_encoded_public_key(sent, &encoded);

    require(size && EVP_PKEY_copy_parameters(key, sent) &&
            EVP_PKEY_set1_encoded_public_key(key, encoded, size));
    OPENSSL_free(encoded);
    return key;
}

static void begin_exchange(struct round *round)
{
    round->exchange = EVP_PKEY_CTX_new_from_pkey(NULL, round->key, NULL);
    require(EVP_PKEY_derive_init(round->exchange) > 0 &&
            EVP_PKEY_derive_set_peer(round->exchange, round->peer) > 0);
}

static void sign(struct round *round)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();

    require(EVP_DigestSignInit(context, NULL, EVP_sha256(), NULL, round->key) > 0 &&
            EVP_DigestSign(context, round->output, &round->size, message, sizeof(message)) > 0);
    EVP_MD_CTX_free(context);
}

static void verify(struct round *round)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();

    require(EVP_DigestVerifyInit(context, NULL, EVP_sha256(), NULL, round->peer) > 0 &&
            EVP_DigestVerify(context, round->output, round->size, message, sizeof(message)) > 0);
    EVP_MD_CTX_free(context);
}

static void prepare(const char *curve, const char *operation, EVP_PKEY *lasting,
                    struct round *round)
{
    *round =
        (struct round){.key = lasting, .peer = receive(lasting), .size = sizeof(round->output)};
    if (strcmp(operation, "derive") == 0) {
        round->key = generate(curve);
        begin_exchange(round);
    } else if (strcmp(operation, "verify") == 0) {
        sign(round);
    }
}

static void perform(const char *curve, const char *operation, struct round *round)
{
    if (strcmp(operation, "keygen") == 0)
        EVP_PKEY_free(generate(curve));
    else if (strcmp(operation, "derive") == 0)
        require(EVP_PKEY_derive(round->exchange, round->output, &round->size) > 0);
    else if (strcmp(operation, "sign") == 0)
        sign(round);
    else
        verify(round);
}

/* What it makes lasts until the process ends. */
static void measure(const char *curve, const char *operation, int counted)
{
    const int total = UNCOUNTED_ROUNDS + counted;
    struct round *rounds = calloc((size_t)total, sizeof(*rounds));
    EVP_PKEY *lasting = generate(curve);

    require(rounds);
    for (int i = 0; i < total; i++)
        prepare(curve, operation, lasting, &rounds[i]);
    for (int i = 0; i < total; i++) {
        if (i == UNCOUNTED_ROUNDS)
            CALLGRIND_ZERO_STATS;
        perform(curve, operation, &rounds[i]);
    }
    CALLGRIND_DUMP_STATS;
}

int main(int count, char **words)
{
    for (int i = 1; i + 2 < count; i += 3)
        measure(words[i], words[i + 1], atoi(words[i + 2]));
    return EXIT_SUCCESS;
}
