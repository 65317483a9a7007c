#include "soc.hpp"

#include <stdexcept>
#include <utility>

#include "Vcc_soc.h"

namespace
{

// The ratio of the two clocks.
constexpr int ENGINE_CYCLES = 5, PCIE_CYCLES = 3;

constexpr int RESET_STEPS = 32;
constexpr int IDLE_CYCLES = 16; // For so long `idle` must hold before it counts.
constexpr size_t BEAT_DWORDS = sizeof Vcc_soc::rx_data / DWORD_BYTES;

// Registers start from seeded noise, so that a missing reset shows.
std::unique_ptr<VerilatedContext> noisy_context()
{
    constexpr int RANDOM_BITS = 2;
    auto context = std::make_unique<VerilatedContext>();
    context->threads(1);
    context->randReset(RANDOM_BITS);
    context->randSeed(1);
    return context;
}

} // namespace

Soc::Soc(uint16_t pci_id)
    : context_(noisy_context()), model_(std::make_unique<Vcc_soc>(context_.get()))
{
    model_->pci_id = pci_id;
    model_->tx_ready = true;
    model_->msi_ready = true;
    model_->rx_valid = false;
    reset();
}

Soc::~Soc()
{
    model_->final();
}

void Soc::reset()
{
    inbound_.clear();
    outbound_.clear();
    taken_dwords_ = 0;
    configure(false, false);
    context_->assertOn(false); // Noise breaks every invariant.
    model_->pcie_rst = true;
    for (int i = 0; i < RESET_STEPS; i++)
        step();
    model_->pcie_rst = false;
    context_->assertOn(true);
}

void Soc::configure(bool bus_master_enabled, bool msi_enabled)
{
    model_->bus_master_enable = bus_master_enabled;
    model_->msi_enable = msi_enabled;
    idle_cycles_ = 0;
}

void Soc::send(Tlp tlp)
{
    inbound_.push_back(std::move(tlp));
    idle_cycles_ = 0;
}

bool Soc::idle() const
{
    return idle_cycles_ == IDLE_CYCLES;
}

Soc::Output Soc::step(bool engine_clock_runs)
{
    phase_ = (phase_ + PCIE_CYCLES) % ENGINE_CYCLES;
    const bool pcie_clock_rises = phase_ < PCIE_CYCLES;

    if (pcie_clock_rises)
        offer_beat();
    model_->pcie_clk = model_->engine_clk = false;
    model_->eval();

    Output output;
    if (pcie_clock_rises && !model_->pcie_rst) {
        const bool quiet = model_->idle && !model_->rx_valid && !model_->tx_valid;
        idle_cycles_ = quiet ? std::min(idle_cycles_ + 1, IDLE_CYCLES) : 0;
        if (model_->rx_valid && model_->rx_ready)
            note_taken_beat();
        if (model_->tx_valid)
            output.tlp = collect_beat();
        output.msi = model_->msi_valid;
    }

    model_->pcie_clk = pcie_clock_rises;
    model_->engine_clk = engine_clock_runs;
    model_->eval();
    return output;
}

void Soc::offer_beat()
{
    model_->rx_valid = !inbound_.empty();
    if (inbound_.empty())
        return;
    const Tlp &tlp = inbound_.front();
    for (size_t i = 0; i < BEAT_DWORDS; i++)
        model_->rx_data[i] = taken_dwords_ + i < tlp.size() ? tlp[taken_dwords_ + i] : 0;
    model_->rx_last = taken_dwords_ + BEAT_DWORDS >= tlp.size();
}

void Soc::note_taken_beat()
{
    taken_dwords_ = model_->rx_last ? 0 : taken_dwords_ + BEAT_DWORDS;
    if (model_->rx_last)
        inbound_.pop_front();
}

std::optional<Tlp> Soc::collect_beat()
{
    for (size_t i = 0; i < BEAT_DWORDS; i++)
        outbound_.push_back(model_->tx_data[i]);
    const size_t size = tlp_dwords(outbound_[0]);
    if (model_->tx_last != (outbound_.size() >= size))
        throw std::runtime_error("the card sent a packet whose size is not its header's");
    if (!model_->tx_last)
        return std::nullopt;
    outbound_.resize(size);
    return std::exchange(outbound_, {});
}
