// The host's end of the line, bit by bit, with a rate and a phase of its own.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

using Picoseconds = int64_t;

constexpr int UART_BITS = 10; // start, data and stop

class UartSender
{
  public:
    explicit UartSender(Picoseconds bit) : bit_(bit) {}

    void queue(uint8_t byte) { bytes_.push_back(byte); }
    bool empty() const { return bytes_.empty(); }

    bool level(Picoseconds now)
    {
        if (now >= start_ + UART_BITS * bit_) {
            if (bytes_.empty()) {
                start_ = now - UART_BITS * bit_;
                return true;
            }
            start_ += UART_BITS * bit_;
            bits_ = 1u << (UART_BITS - 1) | bytes_.front() << 1;
            bytes_.pop_front();
        }
        return bits_ >> (now - start_) / bit_ & 1;
    }

  private:
    Picoseconds bit_, start_ = -UART_BITS * bit_;
    unsigned bits_ = 0;
    std::deque<uint8_t> bytes_;
};

class UartReceiver
{
  public:
    explicit UartReceiver(Picoseconds bit) : bit_(bit) {}

    // A byte without its stop bit is lost.
    std::optional<uint8_t> sample(Picoseconds now, bool level)
    {
        const bool fell = was_high_ && !level;
        was_high_ = level;
        if (count_ == UART_BITS) {
            if (fell) {
                next_ = now + bit_ / 2;
                count_ = bits_ = 0;
            }
        } else if (now >= next_) {
            bits_ |= unsigned{level} << count_++;
            next_ += bit_;
            if (count_ == UART_BITS && level)
                return bits_ >> 1;
        }
        return std::nullopt;
    }

  private:
    Picoseconds bit_, next_ = 0;
    unsigned bits_ = 0, count_ = UART_BITS;
    bool was_high_ = false;
};
