// The configuration space, which on a board is in the FPGA vendor's PCIe core.
#pragma once

#include <array>
#include <cstdint>
#include <linux/pci_regs.h>

class ConfigSpace
{
  public:
    ConfigSpace();

    uint32_t read(uint32_t offset, uint32_t size) const;
    void write(uint32_t offset, uint32_t size, uint32_t value);

    bool memory_enabled() const { return read(PCI_COMMAND, 2) & PCI_COMMAND_MEMORY; }
    bool bus_master_enabled() const { return read(PCI_COMMAND, 2) & PCI_COMMAND_MASTER; }
    bool msi_enabled() const { return read(MSI + PCI_MSI_FLAGS, 2) & PCI_MSI_FLAGS_ENABLE; }
    uint32_t msi_address() const { return read(MSI + PCI_MSI_ADDRESS_LO, 4); }
    uint32_t msi_data() const { return read(MSI + PCI_MSI_DATA_32, 2); }

  private:
    // Where the capabilities are.
    static constexpr uint32_t MSI = 0x48, EXPRESS = 0x60;

    void define(uint32_t offset, uint32_t size, uint32_t value, uint32_t writable = 0);

    std::array<uint8_t, PCI_CFG_SPACE_SIZE> bytes_{}, writable_{};
};
