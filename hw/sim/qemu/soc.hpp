// The Verilator model of the whole SoC, behind queues of TLPs.
#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "tlp.hpp"

class Vcc_soc;
class VerilatedContext;

class Soc
{
  public:
    // What left the SoC in one step.
    struct Output {
        std::optional<Tlp> tlp;
        bool msi = false;
    };

    explicit Soc(uint16_t pci_id);
    ~Soc();

    // A reset of the link, which also drops the packets on it.
    void reset();
    void configure(bool bus_master_enabled, bool msi_enabled);

    void send(Tlp tlp);
    bool has_taken_all() const { return inbound_.empty(); }

    // One period of the engines' clock, in which the slower PCIe clock may rise too.
    Output step(bool engine_clock_runs = true);
    // The clocks may stop until the host next acts.
    bool idle() const;

  private:
    void offer_beat();
    void note_taken_beat();
    std::optional<Tlp> collect_beat();

    std::unique_ptr<VerilatedContext> context_;
    std::unique_ptr<Vcc_soc> model_;
    std::deque<Tlp> inbound_;
    size_t taken_dwords_ = 0;
    Tlp outbound_;
    int phase_ = 0;
    int idle_cycles_ = 0;
};
