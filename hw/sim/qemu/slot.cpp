#include "slot.hpp"

#include <atomic>
#include <stdexcept>
#include <utility>

#include "curvecard_pcie.h"

namespace
{

constexpr uint32_t ALL_ONES = ~0u; // What a host reads where nothing answers.
constexpr int TIMEOUT_STEPS = 1'000'000;
constexpr uint64_t MSI_WINDOW = 0xfee; // On x86, in MiB.
// Faster than on a board, since the link's clocks cost as much to simulate as the engines'.
constexpr int ENGINE_PS = 1000;
constexpr int NOISY_BITS_PER_ERROR = 20'000;
constexpr uint32_t SENSOR_READING = 8 * 300;

} // namespace

Slot::Slot(uint16_t pci_id, const GuestMemory &memory, Lines qtest, bool has_iommu)
    : pci_id_(pci_id), memory_(memory), qtest_(std::move(qtest))
{
    if (has_iommu)
        iommu_.emplace(pci_id_, memory_, qtest_);
    link_.reset();
    link_.conditions().engine_ps = ENGINE_PS;
}

template <typename Condition> void Slot::step_until(Condition done, const char *failure)
{
    for (int steps = 0; !done(); steps++) {
        if (steps == TIMEOUT_STEPS)
            throw std::runtime_error(failure);
        step();
    }
}

// Gives the completion's first DWORD.
uint32_t Slot::request(const Tlp &tlp)
{
    if (faults_.vanished)
        return ALL_ONES;
    answer_.reset();
    link_.send(to_bytes(tlp));
    step_until([&] { return answer_.has_value(); }, "the card does not answer a request");
    return answer_->empty() ? ALL_ONES : answer_->front();
}

uint32_t Slot::read_config(uint32_t offset, uint32_t size)
{
    const uint32_t dword = request(config_request(pci_id_, offset, size, std::nullopt));
    return dword >> 8 * (offset % DWORD_BYTES) & ALL_ONES >> 8 * (DWORD_BYTES - size);
}

void Slot::write_config(uint32_t offset, uint32_t size, uint32_t value)
{
    request(config_request(pci_id_, offset, size, value));
}

uint32_t Slot::read_bar(uint32_t address)
{
    if (faults_.has_sensor && address % CC_PCIE_BAR_BYTES == CC_REG_TEMPERATURE)
        return SENSOR_READING;
    return std::exchange(faults_.spoil_read, false) ? ALL_ONES : request(read_request(address));
}

void Slot::write_bar(uint32_t address, uint32_t value)
{
    if (faults_.vanished)
        return;
    if (address % CC_PCIE_BAR_BYTES == CC_REG_COMMAND && value == CC_PCIE_COMMAND_RESET) {
        link_.conditions().engines_stalled = false;
        faults_.spoil_read = std::exchange(faults_.spoil_reset, false);
    }
    link_.send(to_bytes(write_request(address, value)));
}

void Slot::hot_reset()
{
    const int64_t link_downs = link_.observed().link_downs;
    link_.conditions().hot_reset = true;
    step_until([&] { return link_.observed().link_downs > link_downs; },
               "the card ignores a hot reset");
    link_.conditions().hot_reset = false;
    step_until([&] { return link_.up(); }, "the link does not train");
}

void Slot::recover()
{
    Conditions &link = link_.conditions();
    link.engines_stalled = link.bits_per_error_down = link.bits_per_error_up = 0;
    if (std::exchange(faults_, {}).vanished)
        link_.reset();
}

bool Slot::inject(std::string_view fault)
{
    Conditions &link = link_.conditions();
    if (fault == "lose-interrupts")
        faults_.lose_interrupts = true;
    else if (fault == "lose-completion")
        faults_.lose_completion = true;
    else if (fault == "all-ones-in-reset")
        faults_.spoil_reset = true;
    else if (fault == "sensor")
        faults_.has_sensor = true;
    else if (fault == "stall")
        link.engines_stalled = true;
    else if (fault == "bit-errors")
        link.bits_per_error_down = link.bits_per_error_up = NOISY_BITS_PER_ERROR;
    else if (fault == "hot-reset")
        hot_reset();
    else if (fault == "perst")
        link_.reset();
    else if (fault == "vanish")
        faults_.vanished = true;
    else if (fault == "recover")
        recover();
    else
        return false;
    return true;
}

void Slot::step()
{
    link_.step();
    while (const auto bytes = link_.receive()) {
        const Tlp tlp = to_tlp(*bytes);
        if (is_completion(tlp))
            answer_ = payload_of(tlp);
        else if (!is_message(tlp)) // QEMU's root port cannot be told of an error message.
            serve_dma(parse_request(tlp));
    }
}

// The guest runs meanwhile, so each DWORD moves whole and in order.
void Slot::serve_dma(const MemoryRequest &request)
{
    const bool is_write = !request.data.empty();
    if (is_write && request.address >> 20 == MSI_WINDOW)
        return interrupt(request);

    // No request crosses a page.
    const uint64_t address =
        iommu_ ? iommu_->translate(request.address, is_write) : request.address;
    const std::span<uint32_t> ram = memory_.dwords(address, request.dwords);
    if (is_write) {
        for (size_t i = 0; i < ram.size(); i++)
            std::atomic_ref(ram[i]).store(request.data[i]);
    } else if (!std::exchange(faults_.lose_completion, false)) {
        Payload data;
        for (uint32_t &dword : ram)
            data.push_back(std::atomic_ref(dword).load());
        for (const Tlp &completion : completions(request, data))
            link_.send(to_bytes(completion));
    }
}

// The proxy device has no MSI, so QEMU's test interface makes the write. Waiting for its answer
// keeps the interrupt ahead of later completions, as on a link.
void Slot::interrupt(const MemoryRequest &write)
{
    if (faults_.lose_interrupts)
        return;
    qtest_.send("writel " + std::to_string(write.address) + " " + std::to_string(write.data[0]));
    if (const auto answer = qtest_.receive(); answer && *answer != "OK")
        throw std::runtime_error("QEMU refused an interrupt: " + *answer);
}
