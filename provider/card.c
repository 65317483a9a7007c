#include "card.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include <openssl/err.h>

/* After a time-out the card is left alone this long, so that not every handshake waits for it. */
enum { REST_SECONDS = 10 };

struct card {
    curvecard *handle;
    _Atomic time_t rest_until;
    struct card *next;
    unsigned timeout_ms;
    char path[]; /* Empty for the default. */
};

/* It only grows, so the fork handler can walk it without a lock. */
static _Atomic(struct card *) cards;

/* Only a virtual card's own user can open its socket, and a server's workers give up root between
 * the fork and their first handshake. So root's children connect at birth. */
static void connect_child(void)
{
    const int saved_errno = errno;
    struct stat node;

    for (struct card *card = cards; card; card = card->next)
        if (geteuid() == 0 && stat(card->path, &node) == 0 && S_ISSOCK(node.st_mode))
            curvecard_connect(card->handle);
    errno = saved_errno;
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, connect_child);
}

static struct card *add_card(const char *path, unsigned timeout_ms)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct card *card = OPENSSL_zalloc(sizeof(*card) + strlen(path) + 1);

    if (!card || curvecard_open(&card->handle, path) != CC_STATUS_OK) {
        OPENSSL_free(card);
        return NULL;
    }
    curvecard_set_timeout(card->handle, timeout_ms);
    card->timeout_ms = timeout_ms;
    strcpy(card->path, path);
    while (!atomic_compare_exchange_weak(&cards, &card->next, card))
        continue;
    pthread_once(&once, watch_forks); /* After curvecard_open(), whose handler must run first. */
    return card;
}

struct card *card_at(const char *path, unsigned timeout_ms)
{
    if (!path)
        path = "";
    for (struct card *card = cards; card; card = card->next)
        if (strcmp(card->path, path) == 0 && card->timeout_ms == timeout_ms)
            return card;
    return add_card(path, timeout_ms);
}

static time_t seconds_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec;
}

static bool is_resting(const struct card *card)
{
    return seconds_now() < card->rest_until;
}

/* With the errors that the default provider raises for the same points. */
static enum outcome refuse(int reason)
{
    ERR_raise(ERR_LIB_EC, reason);
    return CARD_REFUSED_POINT;
}

/* Call it straight after the job, as it reads errno. */
static enum outcome judge(struct card *card, int status)
{
    switch (status) {
    case CC_STATUS_OK:
        return CARD_DONE;
    case CC_STATUS_INFINITY:
        return refuse(EC_R_POINT_AT_INFINITY);
    case CC_STATUS_OUT_OF_RANGE:
        return refuse(EC_R_COORDINATES_OUT_OF_RANGE);
    case CC_STATUS_NOT_ON_CURVE:
        return refuse(EC_R_POINT_IS_NOT_ON_CURVE);
    case CC_STATUS_WRONG_SUBGROUP:
        return refuse(EC_R_WRONG_ORDER);
    case CC_STATUS_TOO_WIDE:
    case CC_STATUS_BAD_FIELD:
        return SOFTWARE_CURVE;
    case CURVECARD_E_UNAVAILABLE:
        return errno == EACCES || errno == EPERM ? SOFTWARE_PERMISSION : SOFTWARE_NO_CARD;
    case CURVECARD_E_DISCONNECTED:
        return SOFTWARE_NO_CARD;
    case CURVECARD_E_TIMEOUT:
        card->rest_until = seconds_now() + REST_SECONDS;
        return SOFTWARE_TIMEOUT;
    default:
        return SOFTWARE_FAULT;
    }
}

enum outcome card_mul(struct card *card, const struct curve *curve, const BIGNUM *scalar,
                      const struct curvecard_point *point, uint8_t *x, uint8_t *y)
{
    uint8_t bytes[NUMBER_BYTES];
    const struct curvecard_number k = {bytes, sizeof(bytes)};
    enum outcome outcome;

    if (is_resting(card))
        return SOFTWARE_TIMEOUT;
    if (BN_bn2binpad(scalar, bytes, sizeof(bytes)) < 0)
        return SOFTWARE_FAULT;
    outcome = judge(card, curvecard_mul(card->handle, curve->for_card, k, point, x, y));
    OPENSSL_cleanse(bytes, sizeof(bytes));
    return outcome;
}

enum outcome card_check(struct card *card, const struct curve *curve,
                        const struct curvecard_point *point)
{
    if (is_resting(card))
        return SOFTWARE_TIMEOUT;
    return judge(card, curvecard_check(card->handle, curve->for_card, point));
}
