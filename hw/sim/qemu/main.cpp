// curvecard-pci: the simulated card as a PCI device of QEMU. See docs/reference/simulators.md.

#include <charconv>
#include <cstdio>
#include <poll.h>

#include "proxy.hpp"

namespace
{

// The guest's CPU waits for about this long at each register access to a busy card.
constexpr int STEPS_BETWEEN_POLLS = 8;

int number(std::string_view text)
{
    int value = -1;
    if (std::from_chars(text.begin(), text.end(), value).ptr != text.end() || value < 0)
        throw std::invalid_argument("not a number: " + std::string(text));
    return value;
}

bool serve_fault(const Lines &faults, Slot &slot)
{
    const auto name = faults.receive();
    if (name)
        faults.send(slot.inject(*name) ? "ok" : "unknown fault: " + *name);
    return name.has_value();
}

// Ends when QEMU does, however that comes about.
void serve(const Descriptor &proxy, const Lines &faults, Slot &slot, GuestMemory &memory)
{
    for (;;) {
        pollfd waits[] = {{proxy.get(), POLLIN, 0}, {faults.descriptor(), POLLIN, 0}};
        checked(poll(waits, std::size(waits), slot.idle() ? -1 : 0), "poll");
        if (waits[0].revents && !serve_proxy_message(proxy, slot, memory))
            return;
        if (waits[1].revents && !serve_fault(faults, slot))
            return;
        for (int steps = 0; steps < STEPS_BETWEEN_POLLS && !slot.idle(); steps++)
            slot.step();
    }
}

} // namespace

int main(int argc, char **argv)
{
    const bool has_iommu = argc == 6 && argv[5] == std::string_view("iommu");
    if (argc != 5 + has_iommu) {
        std::fputs("usage: curvecard-pci PCI_ID PROXY_FD QTEST_FD FAULTS_FD [iommu]\n", stderr);
        return 2;
    }
    try {
        GuestMemory memory;
        Slot slot(number(argv[1]), memory, Lines(Descriptor(number(argv[3]))), has_iommu);
        serve(Descriptor(number(argv[2])), Lines(Descriptor(number(argv[4]))), slot, memory);
        return 0;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "curvecard-pci: %s\n", error.what());
        return 1;
    }
}
