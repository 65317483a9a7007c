/* Takes a fuzzer's input apart. Past its end it gives zeros. */
#ifndef FUZZ_INPUT_H
#define FUZZ_INPUT_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), abort()))

struct input {
    const uint8_t *bytes;
    size_t size;
};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static inline struct input take_some(struct input *input, size_t size)
{
    const struct input taken = {input->bytes, size < input->size ? size : input->size};

    input->bytes += taken.size;
    input->size -= taken.size;
    return taken;
}

static inline unsigned take_byte(struct input *input)
{
    const struct input taken = take_some(input, 1);

    return taken.size ? taken.bytes[0] : 0;
}

static inline unsigned take_short(struct input *input)
{
    const unsigned low = take_byte(input);

    return low | take_byte(input) << 8;
}

/* Its size comes first. */
static inline struct input take_packet(struct input *input)
{
    return take_some(input, take_short(input));
}

#endif
