/* The input is two bytes that choose a request, and then the packets that a card answers with:
 * first to identify, and then to the job. This file takes the place of transport/link.c. */
#include "curvecard.h"
#include "input.h"
#include "transport/link.h"

#include <fcntl.h>
#include <unistd.h>

enum { MAX_BYTES = CURVECARD_MAX_MODULUS_BITS / 8, MODULUS_BYTES = 64 };

static const char *const curve_names[] = {"X25519", "ED25519",   "P-256",    "brainpoolP256r1",
                                          "P-521",  "sect163r2", "sect571r1"};
enum { CURVES = sizeof curve_names / sizeof *curve_names };

static struct input packets;
static curvecard_curve *curves[CURVES];
static curvecard_modulus *modulus;

bool link_open(struct link *link, const char *path)
{
    *link = (struct link){.fd = open(path, O_RDWR | O_CLOEXEC)};
    return link->fd >= 0;
}

void link_close(struct link *link)
{
    if (link->fd >= 0)
        close(link->fd);
    link->fd = -1;
}

int64_t link_peer_cpu_ns(const struct link *link)
{
    (void)link;
    return -1;
}

ssize_t link_send(const struct link *link, struct iovec pieces[], size_t count)
{
    ssize_t size = 0;

    for (size_t i = 0; i < count; i++)
        size += (ssize_t)pieces[i].iov_len;
    return link->fd < 0 ? -1 : size;
}

ssize_t link_receive(const struct link *link, void *buffer, size_t size)
{
    const struct input packet = take_packet(&packets);

    CHECK(packet.size <= size);
    memcpy(buffer, packet.bytes, packet.size);
    return link->fd < 0 || packet.size == 0 ? -1 : (ssize_t)packet.size;
}

static void set_up(void)
{
    uint8_t ones[MODULUS_BYTES];

    memset(ones, 0xff, sizeof ones);
    CHECK(curvecard_modulus_new(&modulus, (struct curvecard_number){ones, sizeof ones}) == 0);
    for (size_t i = 0; i < CURVES; i++)
        CHECK(curvecard_curve_from_name(&curves[i], NULL, curve_names[i]) == CC_STATUS_OK);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const uint8_t three = 3;
    const struct curvecard_number small = {&three, 1};
    uint8_t x[MAX_BYTES], y[MAX_BYTES];
    curvecard *card;

    if (!modulus)
        set_up();
    packets = (struct input){bytes, size};
    const curvecard_curve *curve = curves[take_byte(&packets) % CURVES];
    const size_t field_bytes = curvecard_curve_field_bytes(curve);
    CHECK(curvecard_curve_sample_point(curve, x, y) == CC_STATUS_OK);
    const struct curvecard_request request = {
        .operation = take_byte(&packets) % CURVECARD_OPERATION_COUNT,
        .curve = curve,
        .k = small,
        .point = {{x, field_bytes}, {y, field_bytes}},
        .private_key = small,
        .digest = small,
        .signature = {small, small},
        .modulus = modulus,
        .base = small,
    };

    /* Exactly as large as curvecard.h asks, so that the sanitizer sees a byte too many. */
    const size_t room = request.operation == CURVECARD_POWER  ? MODULUS_BYTES
                        : request.operation == CURVECARD_SIGN ? curvecard_curve_scalar_bytes(curve)
                                                              : field_bytes;
    uint8_t *first = malloc(room), *second = malloc(room);

    CHECK(curvecard_open(&card, "/dev/null") == CC_STATUS_OK);
    const int status = curvecard_perform(card, &request, first, second);
    CHECK(status != CURVECARD_E_PENDING && curvecard_status_text(status));
    curvecard_close(card);
    free(first);
    free(second);
    return 0;
}
