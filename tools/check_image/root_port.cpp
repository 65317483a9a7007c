// The root port and the lane of hw/sim/pcie as C functions, for pcie.py.

#include "../../hw/sim/pcie/root_port.hpp"

#include <algorithm>
#include <exception>
#include <string>

#include "../../hw/sim/pcie/wire.hpp"

struct Slot {
    Environment environment;
    RootPort port{environment};
    std::string error;
};

extern "C" {

Slot *slot_new()
{
    return new Slot;
}

void slot_free(Slot *slot)
{
    delete slot;
}

// One word's time. A word is two code groups, or -1 for electrical idle. Returns the root port's,
// or -2 if the card has broken a rule of the link.
int slot_step(Slot *slot, int word)
{
    try {
        for (const int shift : {0, CODE_GROUP_BITS}) {
            const auto code = static_cast<CodeGroup>((word >> shift) % (1 << CODE_GROUP_BITS));
            slot->port.receive(word < 0 ? std::nullopt : std::optional(code));
        }
        const auto first = slot->port.transmit(), second = slot->port.transmit();
        return first || second ? first.value_or(0) | second.value_or(0) << CODE_GROUP_BITS : -1;
    } catch (const std::exception &error) {
        slot->error = error.what();
        return -2;
    }
}

const char *slot_error(Slot *slot)
{
    return slot->error.c_str();
}

bool slot_is_up(Slot *slot)
{
    return slot->port.in_l0() && slot->port.data_link && slot->port.data_link->active();
}

// On a perfect lane, each of these is a fault of the card's.
long slot_faults(Slot *slot)
{
    const Observations &seen = slot->environment.observed;
    return seen.bad_packets + seen.naks_sent + seen.replays + seen.recoveries + seen.link_downs;
}

void slot_send(Slot *slot, const uint8_t *tlp, size_t size)
{
    if (slot->port.data_link)
        slot->port.data_link->send({tlp, tlp + size});
}

size_t slot_receive(Slot *slot, uint8_t *tlp, size_t room)
{
    if (slot->port.received.empty())
        return 0;
    const Bytes bytes = std::move(slot->port.received.front());
    slot->port.received.pop_front();
    std::copy_n(bytes.begin(), std::min(room, bytes.size()), tlp);
    return std::min(room, bytes.size());
}
}
