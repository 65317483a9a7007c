// The input of curvecard-replay: lines of `CYCLE RECORD`, with the record's bytes in hex.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bytes.hpp"

struct Event {
    uint32_t cycle;
    Bytes record;
};

// Throws, naming the file, the line and the cause.
std::vector<Event> read_events(const std::string &path);

// Nothing unless all of `text` is a number that fits.
std::optional<uint32_t> parse_number(std::string_view text, int base = 10);
