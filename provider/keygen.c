#include "keygen.h"

#include <string.h>

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/obj_mac.h>
#include <openssl/params.h>

#include "software.h"

/* HPKE's seed for a key, from OpenSSL 3.2. */
#define SEED_PARAM "dhkem-ikm"

struct keygen {
    const struct provider *provider;
    const struct mirror *type;
    /* Two of software's generators, which get the same settings. */
    void *parameters; /* Makes a key that has all but the key pair, for the card to complete. */
    void *whole;      /* Makes what the caller selected. */
    bool wants_pair, has_seed;
    const struct curve *curve; /* Known early, it spares software the making of `parameters`. */
};

void keygen_cleanup(void *context)
{
    struct keygen *keygen = context;

    if (!keygen)
        return;
    if (keygen->parameters)
        keygen->type->keymgmt.gen_cleanup(keygen->parameters);
    if (keygen->whole)
        keygen->type->keymgmt.gen_cleanup(keygen->whole);
    OPENSSL_free(keygen);
}

struct keygen *keygen_init(const struct provider *provider, const struct mirror *type,
                           int selection, const OSSL_PARAM params[])
{
    struct keygen *keygen = OPENSSL_malloc(sizeof(*keygen));

    if (!keygen)
        return NULL;
    *keygen = (struct keygen){
        .provider = provider,
        .type = type,
        .parameters =
            type->keymgmt.gen_init(software.provctx, OSSL_KEYMGMT_SELECT_ALL_PARAMETERS, NULL),
        .whole = type->keymgmt.gen_init(software.provctx, selection, NULL),
        .wants_pair = selection & OSSL_KEYMGMT_SELECT_KEYPAIR,
        .curve = key_type_curve(type),
    };
    if (keygen->parameters && keygen->whole && (!params || keygen_set_params(keygen, params)))
        return keygen;
    keygen_cleanup(keygen);
    return NULL;
}

int keygen_set_template(void *context, void *template)
{
    struct keygen *keygen = context;
    struct key *key = template;

    if (!key)
        return 0;
    keygen->curve = key_curve(key);
    return keygen->type->keymgmt.gen_set_template(keygen->parameters, key->software) &&
           keygen->type->keymgmt.gen_set_template(keygen->whole, key->software);
}

int keygen_set_params(void *context, const OSSL_PARAM params[])
{
    struct keygen *keygen = context;
    const OSSL_PARAM *group = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_GROUP_NAME);
    char name[CURVE_NAME_BYTES];

    if (!keygen->type->keymgmt.gen_set_params(keygen->parameters, params) ||
        !keygen->type->keymgmt.gen_set_params(keygen->whole, params))
        return 0;
    if (group && OSSL_PARAM_get_utf8_string(group, &(char *){name}, sizeof(name)))
        keygen->curve = curve_named(name);
    keygen->has_seed |= OSSL_PARAM_locate_const(params, SEED_PARAM) != NULL;
    return 1;
}

const OSSL_PARAM *keygen_settable_params(const struct keygen *keygen, const struct mirror *type)
{
    return type->keymgmt.gen_settable_params(keygen ? keygen->whole : NULL, software.provctx);
}

struct completion {
    struct key *key;
    const OSSL_PARAM *pair;
};

static int import_beside(const OSSL_PARAM domain[], void *argument)
{
    const struct completion *completion = argument;
    const struct key *key = completion->key;
    OSSL_PARAM *merged = OSSL_PARAM_merge(domain, completion->pair);
    int ok = merged && key->type->keymgmt.import(key->software,
                                                 OSSL_KEYMGMT_SELECT_DOMAIN_PARAMETERS |
                                                     OSSL_KEYMGMT_SELECT_KEYPAIR,
                                                 merged);

    OSSL_PARAM_free(merged);
    return ok;
}

/* Software imports a pair only beside its domain parameters. */
static bool complete_weierstrass(struct key *key, const uint8_t *scalar, uint8_t *point)
{
    const struct curve *curve = key_curve(key);
    uint8_t native[NUMBER_BYTES];
    const OSSL_PARAM pair[] = {
        scalar_param(curve, scalar, native),
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, point, point_bytes(curve)),
        OSSL_PARAM_END,
    };
    bool ok = key->type->keymgmt.export(key->software, OSSL_KEYMGMT_SELECT_DOMAIN_PARAMETERS,
                                        import_beside, &(struct completion){key, pair});

    explicit_bzero(native, sizeof(native));
    return ok;
}

static bool complete_montgomery(struct key *key, uint8_t *scalar, uint8_t *u)
{
    const size_t size = key_curve(key)->field_bytes;
    const OSSL_PARAM pair[] = {
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, scalar, size),
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, u, size),
        OSSL_PARAM_END,
    };

    return key->type->keymgmt.import(key->software, OSSL_KEYMGMT_SELECT_KEYPAIR, pair);
}

static enum outcome generate_on_card(struct key *key)
{
    const struct task task = key_task(key, OPERATION_KEYGEN);
    uint8_t scalar[NUMBER_BYTES], point[POINT_BYTES] = {POINT_CONVERSION_UNCOMPRESSED};
    uint8_t *const x = point + 1;
    enum outcome outcome;
    bool ok;

    /* Software makes a key of type EC on this curve, but does not import one. */
    if (task.curve->nid == NID_sm2)
        return offload_decline(task, SOFTWARE_CURVE);
    outcome = offload_keygen(task, scalar, x, x + task.curve->field_bytes);
    if (outcome != CARD_DONE)
        return outcome;
    ERR_set_mark();
    ok = task.curve->is_montgomery ? complete_montgomery(key, scalar, x)
                                   : complete_weierstrass(key, scalar, point);
    ERR_pop_to_mark();
    if (ok)
        key_remember_scalar(key, scalar);
    explicit_bzero(scalar, sizeof(scalar));
    return ok ? CARD_DONE : offload_decline(task, SOFTWARE_FAULT);
}

static struct key *generate_in_software(const struct keygen *keygen, void *generator)
{
    const struct mirror *type = keygen->type;

    return key_wrap(keygen->provider, type, type->keymgmt.gen(generator, NULL, NULL));
}

/* These keys have no progress to report, here or in the default provider. */
void *keygen_generate(void *context, OSSL_CALLBACK *progress, void *argument)
{
    const struct keygen *keygen = context;
    enum outcome outcome = CARD_DONE;

    (void)progress, (void)argument;
    if (!keygen->wants_pair)
        return generate_in_software(keygen, keygen->whole);
    if (keygen->curve && keygen->curve != &unnamed_curve)
        outcome = offload_begin((struct task){keygen->provider, keygen->curve, OPERATION_KEYGEN});
    if (outcome == CARD_DONE) {
        struct key *key = generate_in_software(keygen, keygen->parameters);

        if (!key)
            return NULL;
        outcome = keygen->has_seed
                      ? offload_decline(key_task(key, OPERATION_KEYGEN), SOFTWARE_DETERMINISTIC)
                      : generate_on_card(key);
        if (outcome == CARD_DONE)
            return key;
        key_release(key);
    }
    return needs_software(outcome) ? generate_in_software(keygen, keygen->whole) : NULL;
}
