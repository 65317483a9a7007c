/* The input is a curve file. */
#include "curvecard.h"
#include "input.h"

#include <sys/mman.h>
#include <unistd.h>

#include <openssl/err.h>

static int load(const void *prefix, size_t prefix_size, const uint8_t *bytes, size_t size)
{
    const int file = memfd_create("curve", 0);
    char path[32], message[CURVECARD_MESSAGE_BYTES];
    curvecard_curve *curve;

    CHECK(write(file, prefix, prefix_size) == (ssize_t)prefix_size);
    CHECK(write(file, bytes, size) == (ssize_t)size);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    const int status = curvecard_curve_from_file(&curve, NULL, path, message);
    close(file);

    CHECK((status == CC_STATUS_OK) == (curve != NULL));
    CHECK((status == CC_STATUS_OK) == (*message == '\0') && memchr(message, '\0', sizeof message));
    CHECK(ERR_peek_error() == 0);
    if (curve) {
        uint8_t x[CURVECARD_MAX_MODULUS_BITS / 8], y[sizeof x];

        CHECK(curvecard_curve_field_bytes(curve) <= sizeof x);
        curvecard_curve_sample_point(curve, x, y);
    }
    curvecard_curve_free(curve);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char mark_and_blank_line[] = "\xef\xbb\xbf\r\n";

    /* As an editor may save it. */
    if (load("", 0, bytes, size) == CC_STATUS_OK && bytes[0] != 0xef)
        CHECK(load(mark_and_blank_line, strlen(mark_and_blank_line), bytes, size) == CC_STATUS_OK);
    return 0;
}
