#include "keygen.h"

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/params.h>

#include "card.h"
#include "counters.h"
#include "key.h"
#include "software.h"

/* Two of the default provider's generators, which get the same settings. */
struct keygen {
    const struct provider *provider;
    void *parameters; /* Makes a key that has all but the key pair, for the card to complete. */
    void *whole;      /* Makes what the caller selected. */
    bool wants_pair;
    bool unserved; /* Known early, it spares a prime curve the making of `parameters`. */
};

void keygen_cleanup(void *context)
{
    struct keygen *keygen = context;

    if (!keygen)
        return;
    software.keymgmt.gen_cleanup(keygen->parameters);
    software.keymgmt.gen_cleanup(keygen->whole);
    OPENSSL_free(keygen);
}

void *keygen_init(void *provider, int selection, const OSSL_PARAM params[])
{
    struct keygen *keygen = OPENSSL_malloc(sizeof(*keygen));

    if (!keygen)
        return NULL;
    *keygen = (struct keygen){
        .provider = provider,
        .parameters =
            software.keymgmt.gen_init(software.provctx, OSSL_KEYMGMT_SELECT_ALL_PARAMETERS, NULL),
        .whole = software.keymgmt.gen_init(software.provctx, selection, NULL),
        .wants_pair = selection & OSSL_KEYMGMT_SELECT_KEYPAIR,
    };
    if (keygen->parameters && keygen->whole && keygen_set_params(keygen, params))
        return keygen;
    keygen_cleanup(keygen);
    return NULL;
}

int keygen_set_template(void *context, void *template)
{
    struct keygen *keygen = context;
    const struct key *key = template;

    if (!key)
        return 0;
    keygen->unserved = !key_curve(key)->for_card;
    return software.keymgmt.gen_set_template(keygen->parameters, key->software) &&
           software.keymgmt.gen_set_template(keygen->whole, key->software);
}

int keygen_set_params(void *context, const OSSL_PARAM params[])
{
    struct keygen *keygen = context;
    const OSSL_PARAM *group = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_GROUP_NAME);
    char name[CURVE_NAME_BYTES];

    if (group && OSSL_PARAM_get_utf8_string(group, &(char *){name}, sizeof(name)))
        keygen->unserved = !curve_named(name)->for_card;
    return software.keymgmt.gen_set_params(keygen->parameters, params) &&
           software.keymgmt.gen_set_params(keygen->whole, params);
}

const OSSL_PARAM *keygen_settable_params(void *context, void *provider)
{
    struct keygen *keygen = context;

    (void)provider;
    return software.keymgmt.gen_settable_params(keygen ? keygen->whole : NULL, software.provctx);
}

struct completion {
    struct key *key;
    const OSSL_PARAM *pair;
};

static int import_beside(const OSSL_PARAM domain[], void *argument)
{
    const struct completion *completion = argument;
    OSSL_PARAM *merged = OSSL_PARAM_merge(domain, completion->pair);
    int ok = merged && software.keymgmt.import(completion->key->software,
                                               OSSL_KEYMGMT_SELECT_DOMAIN_PARAMETERS |
                                                   OSSL_KEYMGMT_SELECT_KEYPAIR,
                                               merged);

    OSSL_PARAM_free(merged);
    return ok;
}

/* The default provider imports a pair only beside its domain parameters. It refuses a point that
 * is off the curve, so a card that answers nonsense yields no key. */
static bool complete(struct key *key, const BIGNUM *scalar, uint8_t *point, size_t point_size)
{
    uint8_t native[NUMBER_BYTES];
    const OSSL_PARAM pair[] = {
        OSSL_PARAM_BN(OSSL_PKEY_PARAM_PRIV_KEY, native, sizeof(native)),
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, point, point_size),
        OSSL_PARAM_END,
    };
    bool ok = BN_bn2nativepad(scalar, native, sizeof(native)) > 0 &&
              software.keymgmt.export(key->software, OSSL_KEYMGMT_SELECT_DOMAIN_PARAMETERS,
                                      import_beside, &(struct completion){key, pair});

    OPENSSL_cleanse(native, sizeof(native));
    return ok;
}

/* Uniform in [1, order - 1]. */
static bool draw_scalar(BIGNUM *scalar, const BIGNUM *order)
{
    BN_CTX *context = BN_CTX_secure_new_ex(software.libctx);
    bool ok;

    BN_set_flags(scalar, BN_FLG_CONSTTIME);
    do
        ok = context && BN_priv_rand_range_ex(scalar, order, 0, context);
    while (ok && BN_is_zero(scalar));
    BN_CTX_free(context);
    return ok;
}

static enum outcome generate_on_card(struct key *key)
{
    const struct curve *curve = key_curve(key);
    uint8_t point[POINT_BYTES] = {POINT_CONVERSION_UNCOMPRESSED};
    enum outcome outcome = SOFTWARE_FAULT;
    BIGNUM *scalar;
    size_t size;

    if (!curve->for_card)
        return SOFTWARE_CURVE;
    size = curvecard_curve_field_bytes(curve->for_card);
    ERR_set_mark();
    scalar = BN_secure_new();
    if (scalar && draw_scalar(scalar, EC_GROUP_get0_order(curve->group)))
        outcome = card_mul(key->provider->card, curve, scalar, NULL, point + 1, point + 1 + size);
    /* The generator is known to be good, so only a faulty card refuses it. */
    if (outcome == CARD_REFUSED_POINT ||
        (outcome == CARD_DONE && !complete(key, scalar, point, 1 + 2 * size)))
        outcome = SOFTWARE_FAULT;
    BN_clear_free(scalar);
    ERR_pop_to_mark();
    return outcome;
}

static struct key *generate_in_software(const struct keygen *keygen, void *generator)
{
    return key_wrap(keygen->provider, software.keymgmt.gen(generator, NULL, NULL));
}

/* EC key generation has no progress to report, here or in the default provider. */
void *keygen_generate(void *context, OSSL_CALLBACK *progress, void *argument)
{
    const struct keygen *keygen = context;
    enum outcome outcome = SOFTWARE_CURVE;
    struct key *key = NULL;

    (void)progress, (void)argument;
    if (!keygen->wants_pair)
        return generate_in_software(keygen, keygen->whole);
    if (!keygen->unserved) {
        if (!(key = generate_in_software(keygen, keygen->parameters)))
            return NULL;
        outcome = generate_on_card(key);
    }
    if (needs_software(outcome)) {
        key_release(key);
        key = generate_in_software(keygen, keygen->whole);
    }
    if (key)
        counters_add(keygen->provider->counters, key_curve(key), OPERATION_KEYGEN, outcome);
    return key;
}
