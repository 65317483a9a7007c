#include "config_space.hpp"

#include "curvecard_pcie.h"

ConfigSpace::ConfigSpace()
{
    define(PCI_VENDOR_ID, 2, CC_PCIE_VENDOR_ID);
    define(PCI_DEVICE_ID, 2, CC_PCIE_DEVICE_ID);
    define(PCI_COMMAND, 2, 0, PCI_COMMAND_MEMORY | PCI_COMMAND_MASTER | PCI_COMMAND_INTX_DISABLE);
    define(PCI_STATUS, 2, PCI_STATUS_CAP_LIST);
    define(PCI_CLASS_PROG, 3, CC_PCIE_CLASS_CODE);
    define(PCI_CACHE_LINE_SIZE, 1, 0, 0xff);
    define(PCI_BASE_ADDRESS_0, 4, PCI_BASE_ADDRESS_MEM_TYPE_32, ~(CC_PCIE_BAR_BYTES - 1u));
    define(PCI_CAPABILITY_LIST, 1, MSI);

    define(MSI + PCI_CAP_LIST_ID, 1, PCI_CAP_ID_MSI);
    define(MSI + PCI_CAP_LIST_NEXT, 1, EXPRESS);
    define(MSI + PCI_MSI_FLAGS, 2, 0, PCI_MSI_FLAGS_ENABLE);
    define(MSI + PCI_MSI_ADDRESS_LO, 4, 0, ~3u);
    define(MSI + PCI_MSI_DATA_32, 2, 0, 0xffff);

    // Version 2. QEMU puts the card on the root bus, where there is no link to describe.
    define(EXPRESS + PCI_CAP_LIST_ID, 1, PCI_CAP_ID_EXP);
    define(EXPRESS + PCI_EXP_FLAGS, 2, PCI_EXP_TYPE_RC_END << 4 | 2);
    define(EXPRESS + PCI_EXP_DEVCTL, 2, 0, PCI_EXP_DEVCTL_READRQ);
}

void ConfigSpace::define(uint32_t offset, uint32_t size, uint32_t value, uint32_t writable)
{
    for (uint32_t i = 0; i < size; i++) {
        bytes_.at(offset + i) = value >> 8 * i;
        writable_.at(offset + i) = writable >> 8 * i;
    }
}

uint32_t ConfigSpace::read(uint32_t offset, uint32_t size) const
{
    uint32_t value = 0;
    for (uint32_t i = 0; i < size; i++)
        value |= uint32_t{bytes_.at(offset + i)} << 8 * i;
    return value;
}

void ConfigSpace::write(uint32_t offset, uint32_t size, uint32_t value)
{
    for (uint32_t i = 0; i < size; i++) {
        uint8_t &byte = bytes_.at(offset + i);
        byte ^= (byte ^ value >> 8 * i) & writable_.at(offset + i);
    }
}
