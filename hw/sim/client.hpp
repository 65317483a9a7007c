// One connection: packets in, records out; results in, packets out. It never blocks. It holds one
// packet of jobs, and gives none out while a packet's worth of results waits to be read.
#pragma once

#include <deque>
#include <optional>
#include <poll.h>

#include "bytes.hpp"
#include "curvecard_abi.h"
#include "posix.hpp"

class Client
{
  public:
    explicit Client(Descriptor socket) : socket_(std::move(socket)) {}

    pollfd interest() const;
    void notice(short poll_events);

    // The next record, in whole beats. Each is owed one deliver().
    std::optional<Bytes> take_job();
    void deliver(ByteView result);
    void flush();

    // take_job() would get further without news from poll().
    bool has_work() const { return !backed_up() && !packet_.empty(); }
    bool finished() const;

  private:
    bool backed_up() const { return unsent_bytes_ >= CC_MAX_PACKET_BYTES; }
    void receive();
    void refuse(ByteView record, cc_status status);
    void enqueue(ByteView result);

    Descriptor socket_;
    bool readable_ = false;
    bool stopped_writing_ = false; // The peer has; its last packets may still be unread.
    bool drained_ = false;
    bool gone_ = false;

    Bytes packet_;
    size_t taken_bytes_ = 0;
    size_t owed_results_ = 0;
    std::deque<Bytes> unsent_;
    size_t unsent_bytes_ = 0;
};
