#include "events.hpp"

#include <charconv>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "curvecard_abi.h"
#include "posix.hpp"

namespace
{

Bytes parse_record(std::string_view hex)
{
    if (hex.empty() || hex.size() % (2 * CC_BEAT_BYTES) != 0)
        throw std::invalid_argument("a record is one or more beats of " +
                                    std::to_string(2 * CC_BEAT_BYTES) + " hex digits");
    Bytes record;
    for (size_t at = 0; at < hex.size(); at += 2) {
        const auto byte = parse_number(hex.substr(at, 2), 16);
        if (!byte)
            throw std::invalid_argument("the record is not hex");
        record.push_back(*byte);
    }
    return record;
}

std::optional<Event> parse_line(const std::string &line)
{
    std::istringstream words(line);
    std::string cycle_text, hex, extra;
    if (!(words >> cycle_text))
        return std::nullopt;
    const auto cycle = parse_number(cycle_text);
    if (!cycle || !(words >> hex) || words >> extra)
        throw std::invalid_argument("expected a cycle below 2^32, then a record");
    return Event{*cycle, parse_record(hex)};
}

} // namespace

std::optional<uint32_t> parse_number(std::string_view text, int base)
{
    uint32_t number;
    const char *end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, number, base);
    return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

std::vector<Event> read_events(const std::string &path)
{
    std::ifstream file(path);
    std::vector<Event> events;
    std::string line;
    for (size_t number = 1; std::getline(file, line); number++) {
        try {
            if (auto event = parse_line(line))
                events.push_back(std::move(*event));
        } catch (const std::invalid_argument &error) {
            throw std::runtime_error(path + ":" + std::to_string(number) + ": " + error.what());
        }
    }
    checked(file.eof() ? 0 : -1, path + ": cannot read the events");
    return events;
}
