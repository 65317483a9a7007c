#include "slot.hpp"

#include <atomic>
#include <stdexcept>

#include "curvecard_pcie.h"

namespace
{

constexpr uint32_t ALL_ONES = ~0u; // What a host reads where nothing answers.
constexpr int PATIENCE_STEPS = 100'000;

} // namespace

Slot::Slot(uint16_t pci_id, const GuestMemory &memory, Lines qtest)
    : memory_(memory), qtest_(std::move(qtest)), soc_(pci_id)
{
}

template <typename Condition> void Slot::step_until(Condition done, const char *failure)
{
    for (int steps = 0; !done(); steps++) {
        if (steps == PATIENCE_STEPS)
            throw std::runtime_error(failure);
        step();
    }
}

// A configuration request does not pass the writes before it.
void Slot::flush_posted_writes()
{
    step_until([&] { return soc_.has_taken_all(); }, "the card takes no more packets");
}

uint32_t Slot::read_config(uint32_t offset, uint32_t size)
{
    if (faults_.vanished)
        return ALL_ONES;
    flush_posted_writes();
    return config_.read(offset, size);
}

void Slot::write_config(uint32_t offset, uint32_t size, uint32_t value)
{
    if (faults_.vanished)
        return;
    flush_posted_writes();
    config_.write(offset, size, value);
    soc_.configure(config_.bus_master_enabled(), config_.msi_enabled());
}

uint32_t Slot::read_bar(uint32_t address)
{
    if (faults_.vanished || !config_.memory_enabled())
        return ALL_ONES;
    bar_answer_.reset();
    soc_.send(read_request(address));
    step_until([&] { return bar_answer_.has_value(); }, "the card does not answer a read");
    return bar_answer_->empty() ? ALL_ONES : bar_answer_->front();
}

void Slot::write_bar(uint32_t address, uint32_t value)
{
    if (faults_.vanished || !config_.memory_enabled())
        return;
    if (address % CC_PCIE_BAR_BYTES == CC_REG_COMMAND && value == CC_PCIE_COMMAND_RESET)
        faults_.stalled = false;
    soc_.send(write_request(address, value));
}

void Slot::reset()
{
    faults_ = {};
    config_ = {};
    soc_.reset();
}

bool Slot::inject(std::string_view fault)
{
    if (fault == "lose-interrupts")
        faults_.lose_interrupts = true;
    else if (fault == "lose-completion")
        faults_.lose_completion = true;
    else if (fault == "stall")
        faults_.stalled = true;
    else if (fault == "vanish")
        faults_.vanished = true;
    else if (fault != "recover")
        return false;
    else if (faults_.vanished)
        reset();
    else
        faults_ = {};
    return true;
}

void Slot::step()
{
    const Soc::Output output = soc_.step(!faults_.stalled);
    if (output.tlp && is_completion(*output.tlp))
        bar_answer_ = payload_of(*output.tlp);
    else if (output.tlp)
        serve_dma(parse_request(*output.tlp));
    if (output.msi)
        interrupt();
}

// The guest runs meanwhile, so each DWORD moves whole and in order.
void Slot::serve_dma(const MemoryRequest &request)
{
    const bool is_read = request.data.empty();
    if (!config_.bus_master_enabled()) {
        if (is_read)
            soc_.send(unsupported_request(request));
        return;
    }

    const std::span<uint32_t> ram = memory_.dwords(request.address, request.dwords);
    if (!is_read) {
        for (size_t i = 0; i < ram.size(); i++)
            std::atomic_ref(ram[i]).store(request.data[i]);
    } else if (!std::exchange(faults_.lose_completion, false)) {
        Payload data;
        for (uint32_t &dword : ram)
            data.push_back(std::atomic_ref(dword).load());
        for (Tlp &completion : completions(request, data))
            soc_.send(std::move(completion));
    }
}

// The proxy device has no MSI, so QEMU's test interface makes the write. Waiting for its answer
// keeps the interrupt ahead of later completions, as on a link.
void Slot::interrupt()
{
    if (faults_.lose_interrupts || !config_.msi_enabled() || !config_.bus_master_enabled())
        return;
    qtest_.send("writel " + std::to_string(config_.msi_address()) + " " +
                std::to_string(config_.msi_data()));
    if (const auto answer = qtest_.receive(); answer && *answer != "OK")
        throw std::runtime_error("QEMU refused an interrupt: " + *answer);
}
