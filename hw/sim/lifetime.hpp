// Says when the card should stop: on a signal, or when the process that started it has ended.
#pragma once

#include "posix.hpp"

class Lifetime
{
  public:
    Lifetime();

    // Readable when over() may have changed.
    int descriptor() const { return signals_.get(); }
    bool over();

  private:
    pid_t starter_;
    Descriptor signals_;
};
