// The tables are those of legacy mode, in Intel's VT-d specification.

#include "iommu.hpp"

#include <atomic>
#include <sstream>
#include <stdexcept>

namespace
{

constexpr char READ_ROOT_REGISTER[] = "readq 0xfed90020";
constexpr int PAGE_BITS = 12, INDEX_BITS = 9;
constexpr uint64_t ADDRESS_MASK = (uint64_t{1} << 52) - (1 << PAGE_BITS);
constexpr uint64_t PRESENT = 1, READABLE = 1, WRITABLE = 2, LARGE_PAGE = 1 << 7;
constexpr uint64_t TRANSLATION_TYPE = 3 << 2, WIDTH_FIELD = 7;

[[noreturn]] void fault(uint64_t address, bool is_write)
{
    std::ostringstream message;
    message << "the IOMMU does not let the card " << (is_write ? "write" : "read") << " 0x"
            << std::hex << address;
    throw std::runtime_error(message.str());
}

} // namespace

uint64_t Iommu::entry(uint64_t table, uint64_t index) const
{
    const auto halves = memory_.dwords((table & ADDRESS_MASK) + index * sizeof(uint64_t), 2);
    return std::atomic_ref(*reinterpret_cast<uint64_t *>(halves.data())).load();
}

uint64_t Iommu::translate(uint64_t address, bool is_write)
{
    if (!root_table_) {
        qtest_.send(READ_ROOT_REGISTER);
        root_table_ = std::stoull(qtest_.receive().value_or("OK 0").substr(3), nullptr, 16);
    }

    // The entries of the root table and of a context table have two words each.
    const uint64_t bus = entry(root_table_, 2 * (pci_id_ >> 8)), function = 2 * (pci_id_ & 0xff);
    uint64_t table = bus & PRESENT ? entry(bus, function) : 0;
    if (!(table & PRESENT) || table & TRANSLATION_TYPE)
        fault(address, is_write);

    int shift = PAGE_BITS + INDEX_BITS * (2 + (entry(bus, function + 1) & WIDTH_FIELD));
    if (address >> shift)
        fault(address, is_write);
    do {
        shift -= INDEX_BITS;
        table = entry(table, (address >> shift) % (1 << INDEX_BITS));
        if (!(table & (is_write ? WRITABLE : READABLE)))
            fault(address, is_write);
    } while (shift > PAGE_BITS && !(table & LARGE_PAGE));
    return (table & ADDRESS_MASK) + address % (uint64_t{1} << shift);
}
