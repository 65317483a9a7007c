/* The default provider's EC encoders, offered as ours.
 *
 * Otherwise OpenSSL would export each key to them, and an export loses things: the point's form,
 * a key selected without its parameters, and any key on the SM2 curve.
 */
#include "encoder.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "key.h"
#include "software.h"

/* Some calls do not say which encoder they mean, so each slot has functions of its own. */
// clang-format off
#define SLOTS(X) \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
// clang-format on
#define PLUS_ONE(slot) +1
enum { SLOT_COUNT = SLOTS(PLUS_ONE) };

static struct format {
    char properties[128];
    const OSSL_DISPATCH *software;
} formats[SLOT_COUNT];

static OSSL_ALGORITHM algorithms[SLOT_COUNT + 1];

struct encoder {
    const struct format *format;
    void *software;
};

/* The default provider's function, or NULL if the format has none. */
#define FUNCTION(format, name, ID)                                                                 \
    OSSL_FUNC_encoder_##name(software_function((format)->software, OSSL_FUNC_ENCODER_##ID))

static void *new_context(const struct format *format)
{
    struct encoder *encoder = OPENSSL_malloc(sizeof(*encoder));

    if (!encoder)
        return NULL;
    *encoder = (struct encoder){format, FUNCTION(format, newctx, NEWCTX)(software.provctx)};
    if (encoder->software)
        return encoder;
    OPENSSL_free(encoder);
    return NULL;
}

static void free_context(void *context)
{
    struct encoder *encoder = context;

    if (encoder)
        FUNCTION(encoder->format, freectx, FREECTX)(encoder->software);
    OPENSSL_free(encoder);
}

static int does_selection(const struct format *format, int selection)
{
    OSSL_FUNC_encoder_does_selection_fn *does = FUNCTION(format, does_selection, DOES_SELECTION);

    return !does || does(software.provctx, selection);
}

static const OSSL_PARAM *settable_params(const struct format *format)
{
    OSSL_FUNC_encoder_settable_ctx_params_fn *settable =
        FUNCTION(format, settable_ctx_params, SETTABLE_CTX_PARAMS);

    return settable ? settable(software.provctx) : NULL;
}

static int set_params(void *context, const OSSL_PARAM params[])
{
    const struct encoder *encoder = context;
    OSSL_FUNC_encoder_set_ctx_params_fn *set =
        FUNCTION(encoder->format, set_ctx_params, SET_CTX_PARAMS);

    return !set || set(encoder->software, params);
}

static int encode(void *context, OSSL_CORE_BIO *out, const void *key, const OSSL_PARAM abstract[],
                  int selection, OSSL_PASSPHRASE_CALLBACK *passphrase, void *argument)
{
    const struct encoder *encoder = context;

    return FUNCTION(encoder->format, encode, ENCODE)(encoder->software, out, key_unwrap(key),
                                                     abstract, selection, passphrase, argument);
}

/* With no function to import a key, these are never tried on another provider's. */
#define DEFINE_SLOT(slot)                                                                          \
    static void *new_context_##slot(void *provider)                                                \
    {                                                                                              \
        (void)provider;                                                                            \
        return new_context(&formats[slot]);                                                        \
    }                                                                                              \
    static int does_selection_##slot(void *provider, int selection)                                \
    {                                                                                              \
        (void)provider;                                                                            \
        return does_selection(&formats[slot], selection);                                          \
    }                                                                                              \
    static const OSSL_PARAM *settable_params_##slot(void *provider)                                \
    {                                                                                              \
        (void)provider;                                                                            \
        return settable_params(&formats[slot]);                                                    \
    }                                                                                              \
    static const OSSL_DISPATCH functions_##slot[] = {                                              \
        DISPATCH(ENCODER_NEWCTX, encoder_newctx, new_context_##slot),                              \
        DISPATCH(ENCODER_FREECTX, encoder_freectx, free_context),                                  \
        DISPATCH(ENCODER_DOES_SELECTION, encoder_does_selection, does_selection_##slot),           \
        DISPATCH(ENCODER_SETTABLE_CTX_PARAMS, encoder_settable_ctx_params,                         \
                 settable_params_##slot),                                                          \
        DISPATCH(ENCODER_SET_CTX_PARAMS, encoder_set_ctx_params, set_params),                      \
        DISPATCH(ENCODER_ENCODE, encoder_encode, encode),                                          \
        {0},                                                                                       \
    };
SLOTS(DEFINE_SLOT)

/* In the default provider's order, which decides among encoders that all fit a request. */
static void fill_slots(void)
{
#define SLOT_FUNCTIONS(slot) functions_##slot,
    static const OSSL_DISPATCH *const functions[] = {SLOTS(SLOT_FUNCTIONS)};
    size_t slot = 0;

    for (const OSSL_ALGORITHM *theirs = software_algorithms(OSSL_OP_ENCODER);
         theirs->algorithm_names && slot < SLOT_COUNT; theirs++) {
        const char *output = strstr(theirs->property_definition, ",output=");
        struct format *format = &formats[slot];

        if (!output || strcmp(theirs->algorithm_names, "EC") != 0)
            continue;
        snprintf(format->properties, sizeof(format->properties), PROPERTIES "%s", output);
        format->software = theirs->implementation;
        algorithms[slot] = (OSSL_ALGORITHM){"EC", format->properties, functions[slot], NULL};
        slot++;
    }
}

const OSSL_ALGORITHM *encoder_algorithms(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, fill_slots);
    return algorithms;
}
