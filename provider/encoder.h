/* Encoders for our keys. */
#ifndef ENCODER_H
#define ENCODER_H

#include <openssl/core.h>

/* Call it after software_load(). */
const OSSL_ALGORITHM *encoder_algorithms(void);

#endif
