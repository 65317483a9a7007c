// Usage: lut-output-delays CHIP_DATABASE SPEED_GRADE
// Prints a line for each LUT of a logic tile, with the delays of the pips out of it.

#include <cstdio>
#include <string>

#include "chip.hpp"

int main(int count, char **arguments)
{
    if (count != 3)
        return 2;
    const layout::Chip chip(arguments[1], std::stoi(arguments[2]));
    std::vector<layout::Pip> pips;
    for (const char *output : {"F0", "F1", "F2", "F3", "F4", "F5", "F6", "F7"}) {
        chip.pips_from(chip.wire_named({20, 20}, output), pips);
        for (const layout::Pip &pip : pips)
            std::printf("%g ", chip.timings[pip.timing].base);
        std::putchar('\n');
    }
}
