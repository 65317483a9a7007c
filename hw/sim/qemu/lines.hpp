// A socket that carries short lines of text.
#pragma once

#include <optional>
#include <string>
#include <sys/socket.h>

#include "../posix.hpp"

class Lines
{
  public:
    explicit Lines(Descriptor socket) : socket_(std::move(socket)) {}

    int descriptor() const { return socket_.get(); }

    // Waits for a whole line, and drops what exceeds MAX_LINE. There is none once QEMU has gone.
    std::optional<std::string> receive() const
    {
        std::string line;
        for (char letter; read(descriptor(), &letter, 1) == 1;) {
            if (letter == '\n')
                return line;
            if (line.size() < MAX_LINE)
                line += letter;
        }
        return std::nullopt;
    }

    // A failure means that QEMU has gone, which the next receive() reports.
    void send(std::string line) const
    {
        line += '\n';
        ::send(descriptor(), line.data(), line.size(), MSG_NOSIGNAL);
    }

  private:
    static constexpr size_t MAX_LINE = 80;

    Descriptor socket_;
};
