#include "guest_memory.hpp"

#include <sstream>
#include <sys/mman.h>

void GuestMemory::map(uint64_t address, uint64_t size, const Descriptor &file, uint64_t offset)
{
    void *start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), offset);
    checked(start == MAP_FAILED ? -1 : 0, "cannot map the guest's memory");
    regions_.push_back({address, size, static_cast<uint32_t *>(start)});
}

void GuestMemory::unmap()
{
    for (const Region &region : regions_)
        munmap(region.start, region.size);
    regions_.clear();
}

std::span<uint32_t> GuestMemory::dwords(uint64_t address, size_t count) const
{
    for (const Region &region : regions_) {
        const uint64_t offset = address - region.address;
        if (offset < region.size && count * sizeof(uint32_t) <= region.size - offset)
            return {region.start + offset / sizeof(uint32_t), count};
    }
    std::ostringstream message;
    message << "the card's DMA at 0x" << std::hex << address << " is outside the guest's memory";
    throw std::runtime_error(message.str());
}
