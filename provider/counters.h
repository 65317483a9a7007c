/* Counts operations in a file that many processes map, so that no count dies with its process. */
#ifndef COUNTERS_H
#define COUNTERS_H

#include "curve.h"
#include "outcome.h"

struct counters;

/* NULL if `path` is NULL or cannot be mapped. The other functions then do nothing. */
struct counters *counters_map(const char *path);
void counters_unmap(struct counters *counters);
void counters_add(struct counters *counters, const struct curve *curve, enum operation operation,
                  enum outcome outcome);

#endif
