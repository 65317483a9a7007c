// Buffers for jobs and results, which hold keys.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

// Wipes what it frees, so that growing a vector leaves no copy behind either.
template <typename T> struct WipingAllocator {
    using value_type = T;

    T *allocate(size_t count) { return std::allocator<T>().allocate(count); }

    void deallocate(T *memory, size_t count)
    {
        explicit_bzero(memory, count * sizeof(T));
        std::allocator<T>().deallocate(memory, count);
    }

    bool operator==(const WipingAllocator &) const = default;
};

using Bytes = std::vector<uint8_t, WipingAllocator<uint8_t>>;
using ByteView = std::span<const uint8_t>;

// Frees the memory, which clear() would keep unwiped.
inline void discard(Bytes &bytes)
{
    Bytes().swap(bytes);
}

inline void append(Bytes &bytes, ByteView more)
{
    bytes.insert(bytes.end(), more.begin(), more.end());
}

// The header at the start of `record`, padded with zeros if the record is too short.
template <typename Header> Header header_of(ByteView record)
{
    Header header{};
    std::copy_n(record.begin(), std::min(record.size(), sizeof header),
                reinterpret_cast<uint8_t *>(&header));
    return header;
}

template <typename Header> ByteView bytes_of(const Header &header)
{
    return {reinterpret_cast<const uint8_t *>(&header), sizeof header};
}
