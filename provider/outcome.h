/* What became of an operation's offer to the card. */
#ifndef OUTCOME_H
#define OUTCOME_H

#include <stdbool.h>

enum outcome {
    /* The card's verdicts. They are final. */
    CARD_DONE,
    CARD_REFUSED_POINT,
    /* The reasons for software to do the work. */
    SOFTWARE_CURVE,
    SOFTWARE_NO_CARD,
    SOFTWARE_PERMISSION,
    SOFTWARE_TIMEOUT,
    SOFTWARE_FAULT,
};

static inline bool needs_software(enum outcome outcome)
{
    return outcome >= SOFTWARE_CURVE;
}

#endif
