// Translates the card's DMA addresses as the guest's Intel IOMMU would. QEMU's model of that never
// sees the DMA of a proxy device.
#pragma once

#include "guest_memory.hpp"
#include "lines.hpp"

class Iommu
{
  public:
    Iommu(uint16_t pci_id, const GuestMemory &memory, const Lines &qtest)
        : pci_id_(pci_id), memory_(memory), qtest_(qtest)
    {
    }

    // Caches no entry, and throws where the hardware would record a fault.
    uint64_t translate(uint64_t address, bool is_write);

  private:
    uint64_t entry(uint64_t table, uint64_t index) const;

    const uint16_t pci_id_;
    const GuestMemory &memory_;
    const Lines &qtest_;
    uint64_t root_table_ = 0;
};
