/* Key generation. */
#ifndef KEYGEN_H
#define KEYGEN_H

#include <openssl/core_dispatch.h>

OSSL_FUNC_keymgmt_gen_init_fn keygen_init;
OSSL_FUNC_keymgmt_gen_set_template_fn keygen_set_template;
OSSL_FUNC_keymgmt_gen_set_params_fn keygen_set_params;
OSSL_FUNC_keymgmt_gen_settable_params_fn keygen_settable_params;
OSSL_FUNC_keymgmt_gen_fn keygen_generate;
OSSL_FUNC_keymgmt_gen_cleanup_fn keygen_cleanup;

#endif
