// The card's socket, which only its user can open, and which is removed again.
#pragma once

#include <optional>
#include <string>

#include "posix.hpp"

class Listener
{
  public:
    // Without a path, the socket goes into a new private directory.
    explicit Listener(const std::optional<std::string> &path);

    const std::string &path() const { return file_.path; }
    int descriptor() const { return socket_.get(); }

    // A waiting connection, unless there is none or it had to be refused.
    std::optional<Descriptor> accept();

  private:
    struct Removed {
        std::string path;
        ~Removed();
    };

    void refuse_for_want_of_descriptors();

    Removed directory_;
    Removed file_;
    Descriptor socket_;
    Descriptor spare_;
};
