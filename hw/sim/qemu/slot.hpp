// The root complex: it turns the guest's accesses into TLPs for the link, and serves the card's.
// Faults happen here and on the link, so the card and the driver that meet them are those that
// ship.
#pragma once

#include <string_view>

#include "../pcie/link.hpp"
#include "guest_memory.hpp"
#include "iommu.hpp"
#include "lines.hpp"
#include "tlp.hpp"

class Slot
{
  public:
    Slot(uint16_t pci_id, const GuestMemory &memory, Lines qtest, bool has_iommu);

    uint32_t read_config(uint32_t offset, uint32_t size);
    void write_config(uint32_t offset, uint32_t size, uint32_t value);
    uint32_t read_bar(uint32_t address);
    void write_bar(uint32_t address, uint32_t value);
    // What the bridge above the card does for a secondary bus reset.
    void hot_reset();

    // False if no fault has this name. docs/reference/simulators.md lists them.
    bool inject(std::string_view fault);

    bool idle() const { return faults_.vanished || link_.idle(); }
    void step();

  private:
    struct Faults {
        bool lose_interrupts = false;
        bool lose_completion = false;
        bool spoil_reset = false, spoil_read = false;
        bool vanished = false;
        bool has_sensor = false;
    };

    template <typename Condition> void step_until(Condition done, const char *failure);
    void recover();
    uint32_t request(const Tlp &tlp);
    void serve_dma(const MemoryRequest &request);
    void interrupt(const MemoryRequest &write);

    const uint16_t pci_id_;
    const GuestMemory &memory_;
    Lines qtest_;
    std::optional<Iommu> iommu_;
    PcieLink link_;
    Faults faults_;
    std::optional<Payload> answer_;
};
