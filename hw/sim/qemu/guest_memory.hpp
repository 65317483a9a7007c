// The guest's RAM, mapped into this process.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "../posix.hpp"

class GuestMemory
{
  public:
    GuestMemory() = default;
    GuestMemory(const GuestMemory &) = delete;
    ~GuestMemory() { unmap(); }

    void map(uint64_t address, uint64_t size, const Descriptor &file, uint64_t offset);
    void unmap();

    // Throws unless all of the range is RAM.
    std::span<uint32_t> dwords(uint64_t address, size_t count) const;

  private:
    struct Region {
        uint64_t address;
        uint64_t size;
        uint32_t *start;
    };

    std::vector<Region> regions_;
};
