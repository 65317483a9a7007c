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
    for (int lut = 0; lut < 8; lut++) {
        chip.pips_from(chip.wire_named({20, 20}, "F" + std::to_string(lut)), pips);
        for (const layout::Pip &pip : pips)
            std::printf("%g ", chip.timings[pip.timing].base);
        std::putchar('\n');
    }
}
