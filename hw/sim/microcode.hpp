// A microcode image, read and checked.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "curvecard_abi.h"

struct Microcode {
    std::vector<uint32_t> words;
    std::array<uint8_t, sizeof(cc_image_header::hash)> hash;
};

// Throws, naming the file and the cause, unless the image is sound and has at most `max_words`.
Microcode read_microcode(const std::string &path, size_t max_words);
