#include "microcode.hpp"

#include <algorithm>
#include <fcntl.h>
#include <openssl/sha.h>
#include <stdexcept>

#include "posix.hpp"

namespace
{

// Returns false if the file ends first.
bool read_exactly(const Descriptor &file, void *into, size_t size)
{
    for (size_t done = 0, got; done < size; done += got) {
        got = checked(read(file.get(), static_cast<char *>(into) + done, size - done),
                      "cannot read the microcode image");
        if (got == 0)
            return false;
    }
    return true;
}

void require(bool holds, const std::string &complaint)
{
    if (!holds)
        throw std::runtime_error(complaint);
}

Microcode read_checked(const std::string &path, size_t max_words)
{
    using std::to_string;
    const Descriptor file(checked(open(path.c_str(), O_RDONLY), "cannot open the microcode image"));

    cc_image_header header;
    require(read_exactly(file, &header, sizeof header) && header.magic == CC_IMAGE_MAGIC,
            "not a microcode image; 'curvecard asm' makes one");
    require(header.version == CC_IMAGE_VERSION, "the image has version " +
                                                    to_string(header.version) + ", not " +
                                                    to_string(CC_IMAGE_VERSION));
    require(header.reserved == 0, "the image's reserved bytes are not zero");
    require(header.word_count <= max_words, "the image has " + to_string(header.word_count) +
                                                " words, and the card holds " +
                                                to_string(max_words));

    Microcode code{std::vector<uint32_t>(header.word_count), std::to_array(header.hash)};
    const size_t size = code.words.size() * sizeof(uint32_t);
    require(read_exactly(file, code.words.data(), size),
            "the image is shorter than its header says");
    char extra;
    require(!read_exactly(file, &extra, 1), "the image is longer than its header says");

    uint8_t digest[SHA256_DIGEST_LENGTH];
    require(SHA256(reinterpret_cast<const uint8_t *>(code.words.data()), size, digest),
            "OpenSSL offers no SHA-256 to check the image with");
    require(std::equal(code.hash.begin(), code.hash.end(), digest),
            "the image's words do not match its hash");
    return code;
}

} // namespace

Microcode read_microcode(const std::string &path, size_t max_words)
{
    try {
        return read_checked(path, max_words);
    } catch (const std::runtime_error &error) {
        throw std::runtime_error(path + ": " + error.what());
    }
}
