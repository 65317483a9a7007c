// Descriptors that close themselves, and system calls that throw.
#pragma once

#include <cerrno>
#include <string>
#include <system_error>
#include <unistd.h>
#include <utility>

// Passes a system call's result on, unless it failed.
template <typename Result> Result checked(Result result, const std::string &what)
{
    if (result < 0)
        throw std::system_error(errno, std::generic_category(), what);
    return result;
}

class Descriptor
{
  public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor &&other) noexcept : number_(std::exchange(other.number_, -1)) {}

    Descriptor &operator=(Descriptor other) noexcept
    {
        std::swap(number_, other.number_);
        return *this;
    }

    ~Descriptor()
    {
        if (is_open())
            close(number_);
    }

    bool is_open() const { return number_ >= 0; }
    int get() const { return number_; }

  private:
    int number_;
};
