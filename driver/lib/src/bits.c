#include "bits.h"

#include <openssl/crypto.h>

bool bits_is_zero(bits a)
{
    uint64_t any = 0;

    for (unsigned i = 0; i < BITS_WORDS; i++)
        any |= a.word[i];
    return any == 0;
}

bool bits_equal(bits a, bits b)
{
    return bits_is_zero(bits_xor(a, b));
}

bool bits_shared_parity(bits a, bits b)
{
    uint64_t sum = 0;

    for (unsigned i = 0; i < BITS_WORDS; i++)
        sum ^= a.word[i] & b.word[i];
    return __builtin_parityll(sum);
}

unsigned bits_length(bits a)
{
    unsigned length = BITS_MAX;

    while (length > 0 && !bits_get(a, length - 1))
        length--;
    return length;
}

bits bits_from(unsigned position)
{
    bits ones = bits_of(0);

    for (; position < BITS_MAX; position++)
        bits_set(&ones, position, true);
    return ones;
}

bool bytes_to_little_endian(uint8_t *to, size_t to_size, struct curvecard_number from)
{
    uint8_t cut = 0;

    for (size_t i = 0; i < to_size; i++)
        to[i] = i < from.size ? from.bytes[from.size - 1 - i] : 0;
    for (size_t i = to_size; i < from.size; i++)
        cut |= from.bytes[from.size - 1 - i];
    return cut == 0;
}

bool bytes_to_big_endian(uint8_t *to, size_t to_size, const uint8_t *from, size_t from_size)
{
    uint8_t cut = 0;

    for (size_t i = 0; i < to_size; i++)
        to[to_size - 1 - i] = i < from_size ? from[i] : 0;
    for (size_t i = to_size; i < from_size; i++)
        cut |= from[i];
    return cut == 0;
}

bool bits_load(bits *a, struct curvecard_number number, unsigned max_bits)
{
    bool fits = bytes_to_little_endian((uint8_t *)a, sizeof *a, number);
    bits excess = bits_from(max_bits);

    for (unsigned i = 0; i < BITS_WORDS; i++)
        excess.word[i] &= a->word[i];
    return fits & bits_is_zero(excess);
}

bool bits_store(bits a, uint8_t *bytes, size_t size)
{
    return bytes_to_big_endian(bytes, size, (const uint8_t *)&a, sizeof a);
}

/* A sanitizer would pad the array, and leave the padding as it was. */
__attribute__((noinline, no_sanitize("address"))) void wipe_stack(void)
{
    uint8_t stack[256 * sizeof(bits)];

    OPENSSL_cleanse(stack, sizeof stack);
}
