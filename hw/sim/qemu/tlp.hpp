// The transaction layer packets that cross the link: memory requests and their completions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

// DWORDs in order, each with its first wire byte in bits 31:24.
using Tlp = std::vector<uint32_t>;
// Data as little-endian memory holds it.
using Payload = std::vector<uint32_t>;

constexpr size_t DWORD_BYTES = 4;

// A request for whole DWORDs.
struct MemoryRequest {
    uint64_t address;
    size_t dwords;
    uint16_t requester;
    uint8_t tag;
    Payload data; // Empty for a read.
};

// The size that a packet's first DWORD announces, header included.
size_t tlp_dwords(uint32_t first);
bool is_completion(const Tlp &tlp);
Payload payload_of(const Tlp &tlp);

// Throws if the packet breaks a rule that a root complex may enforce.
MemoryRequest parse_request(const Tlp &tlp);

// The root complex's access to one DWORD of a 32-bit BAR.
Tlp read_request(uint32_t address);
Tlp write_request(uint32_t address, uint32_t value);

// The answer to a read, cut at every boundary where a root complex may cut it.
std::vector<Tlp> completions(const MemoryRequest &read, const Payload &data);
Tlp unsupported_request(const MemoryRequest &read);
