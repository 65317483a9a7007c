#ifndef SCALAR_H
#define SCALAR_H

#include "curve.h"

/* A private key as offload_keygen() gives it. It is drawn in place, and leaves no copy. */
bool scalar_draw(const struct curve *curve, uint8_t *scalar);

#endif
