// The serial card under Verilator, with its line on standard input and output.
// Usage: curvecard-board ENGINE_MHZ HOST_BAUD. SIGUSR1 presses the reset button.

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <poll.h>
#include <unistd.h>

#include "Vcc_serial_card.h"
#include "Vcc_serial_card___024root.h"
#include "uart.hpp"

namespace
{

constexpr Picoseconds MICROSECOND = 1'000'000;
constexpr Picoseconds OSCILLATOR_HALF_PERIOD = 5'000;
constexpr Picoseconds SLICE = 10 * MICROSECOND;
constexpr Picoseconds AWAKE = 250 * MICROSECOND; // The clock meter needs 200 after a reset.
constexpr int SLEEP_MILLISECONDS = 50;

volatile sig_atomic_t pressed = true;

class Board
{
  public:
    Board(VerilatedContext &context, double mhz, double baud)
        : model_(&context), half_period_(MICROSECOND / mhz / 2), sender_(1e12 / baud),
          receiver_(1e12 / baud)
    {
    }

    void run_slice(bool reset)
    {
        model_.run_i = !reset;
        if (reset)
            awake_until_ = now_ + AWAKE;
        for (const Picoseconds end = now_ + SLICE; now_ < end;)
            next_edge();
        std::fflush(stdout);
    }

    // False at the end of the input.
    bool listen()
    {
        pollfd input{STDIN_FILENO, POLLIN, 0};
        if (!sender_.empty() || poll(&input, 1, now_ < awake_until_ ? 0 : SLEEP_MILLISECONDS) <= 0)
            return true;
        uint8_t bytes[256];
        const ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
        for (ssize_t i = 0; i < count; i++)
            sender_.queue(bytes[i]);
        return count > 0;
    }

  private:
    void next_edge()
    {
        now_ = std::min(oscillator_edge_, engine_edge_);
        model_.rx_i = sender_.level(now_);
        if (now_ == oscillator_edge_) {
            model_.oscillator_i = !model_.oscillator_i;
            oscillator_edge_ += OSCILLATOR_HALF_PERIOD;
        }
        if (now_ == engine_edge_) {
            model_.clk_i = !model_.clk_i;
            engine_edge_ += half_period_;
        }
        model_.eval();
        if (const auto byte = receiver_.sample(now_, model_.tx_o))
            std::putchar(*byte);
        if (!model_.rx_i || !model_.tx_o || !model_.rootp->cc_serial_card__DOT__idle)
            awake_until_ = std::max(awake_until_, now_ + 3 * SLICE);
    }

    Vcc_serial_card model_;
    Picoseconds half_period_, now_ = 0, oscillator_edge_ = 0, engine_edge_ = 1, awake_until_ = 0;
    UartSender sender_;
    UartReceiver receiver_;
};

} // namespace

int main(int argc, char **argv)
{
    const double mhz = argc == 3 ? std::atof(argv[1]) : 0,
                 baud = argc == 3 ? std::atof(argv[2]) : 0;
    if (!(mhz >= 1 && mhz <= 1000 && baud >= 1 && baud <= 1e9)) {
        std::fputs("usage: curvecard-board ENGINE_MHZ HOST_BAUD\n", stderr);
        return 2;
    }
    std::signal(SIGUSR1, [](int) { pressed = true; });

    constexpr int RANDOM_BITS = 2;
    VerilatedContext context;
    context.threads(1);
    context.randReset(RANDOM_BITS);
    context.randSeed(1);
    Board board(context, mhz, baud);
    do {
        const bool reset = pressed;
        if (reset)
            pressed = false;
        context.assertOn(!reset); // The noise of power-up breaks every invariant.
        board.run_slice(reset);
    } while (board.listen());
}
