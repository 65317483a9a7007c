#include "server.hpp"

#include "router.hpp"

namespace
{

// Long enough to hide the system calls, and short beside a point multiplication.
constexpr int SLICE_CYCLES = 256;

enum Slot { LIFETIME, LISTENER, FIRST_CLIENT };

// Passes the clients their events, and returns everyone's.
std::vector<pollfd> poll_all(const Lifetime &lifetime, const Listener &listener, Clients &clients,
                             bool may_sleep)
{
    std::vector<pollfd> slots{{lifetime.descriptor(), POLLIN, 0},
                              {listener.descriptor(), POLLIN, 0}};
    for (const auto &[id, client] : clients) {
        slots.push_back(client.interest());
        may_sleep &= !client.has_work();
    }
    if (poll(slots.data(), slots.size(), may_sleep ? -1 : 0) < 0 && errno != EINTR)
        checked(-1, "poll");
    size_t slot = FIRST_CLIENT;
    for (auto &[id, client] : clients)
        client.notice(slots[slot++].revents);
    return slots;
}

} // namespace

void serve(Cluster &cluster, Listener &listener, Lifetime &lifetime)
{
    Clients clients;
    ClientId last_id = 0;
    Router router(cluster, clients);
    for (;;) {
        const auto slots = poll_all(lifetime, listener, clients, !router.busy());
        if (slots[LIFETIME].revents && lifetime.over())
            return;

        router.run(SLICE_CYCLES);
        for (auto &[id, client] : clients)
            client.flush();
        std::erase_if(clients, [](const auto &entry) { return entry.second.finished(); });

        if (slots[LISTENER].revents)
            while (auto connection = listener.accept())
                clients.emplace(++last_id, std::move(*connection));
    }
}
