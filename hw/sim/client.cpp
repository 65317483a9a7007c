#include "client.hpp"

#include <sys/ioctl.h>
#include <sys/socket.h>

namespace
{

// How much of `rest` belongs to its first record. Another ABI may keep its sizes elsewhere, so
// nothing after such a header can be told apart.
size_t record_size(ByteView rest)
{
    const auto header = header_of<cc_job_header>(rest);
    if (header.abi != CC_ABI_VERSION)
        return rest.size();
    const size_t operand_bytes =
        size_t{CC_BEAT_BYTES} * header.operand_count * header.operand_beats;
    return std::min(sizeof header + operand_bytes, rest.size());
}

bool has_unread_bytes(const Descriptor &socket)
{
    int count = 0;
    return ioctl(socket.get(), FIONREAD, &count) == 0 && count > 0;
}

} // namespace

pollfd Client::interest() const
{
    short events = unsent_.empty() ? 0 : POLLOUT;
    if (packet_.empty() && !backed_up() && !drained_)
        events |= POLLIN | POLLRDHUP;
    return {socket_.get(), events, 0};
}

void Client::notice(short poll_events)
{
    readable_ |= (poll_events & POLLIN) != 0;
    stopped_writing_ |= (poll_events & POLLRDHUP) != 0;
    gone_ |= (poll_events & (POLLHUP | POLLERR)) != 0;
}

bool Client::finished() const
{
    return gone_ || (drained_ && owed_results_ == 0 && unsent_.empty());
}

std::optional<Bytes> Client::take_job()
{
    if (gone_ || backed_up())
        return std::nullopt;
    if (packet_.empty() && readable_)
        receive();
    if (packet_.empty())
        return std::nullopt;

    const ByteView rest = ByteView(packet_).subspan(taken_bytes_);
    const size_t size = record_size(rest);
    std::optional<Bytes> job;
    if (size < sizeof(cc_job_header)) {
        refuse(rest, CC_STATUS_TRUNCATED);
    } else {
        job.emplace(rest.begin(), rest.begin() + (size - size % CC_BEAT_BYTES));
        owed_results_++;
    }
    taken_bytes_ += size;
    if (taken_bytes_ == packet_.size())
        discard(packet_);
    return job;
}

void Client::receive()
{
    Bytes packet(CC_MAX_PACKET_BYTES);
    const ssize_t size = recv(socket_.get(), packet.data(), packet.size(), MSG_TRUNC);
    if (size < 0) {
        readable_ = false;
        gone_ = errno != EAGAIN;
    } else if (size == 0) {
        // An empty packet, which holds no record, looks the same as the end.
        readable_ = false;
        drained_ = stopped_writing_ && !has_unread_bytes(socket_);
    } else if (size > CC_MAX_PACKET_BYTES) {
        refuse(packet, CC_STATUS_OVERSIZED);
    } else {
        packet_.assign(packet.begin(), packet.begin() + size);
        taken_bytes_ = 0;
    }
}

void Client::refuse(ByteView record, cc_status status)
{
    cc_result_header result{};
    result.abi = CC_ABI_VERSION;
    result.status = status;
    result.tag = header_of<cc_job_header>(record).tag;
    enqueue(bytes_of(result));
}

void Client::deliver(ByteView result)
{
    owed_results_--;
    enqueue(result);
}

void Client::enqueue(ByteView result)
{
    if (unsent_.empty() || unsent_.back().size() + result.size() > CC_MAX_PACKET_BYTES)
        unsent_.emplace_back();
    append(unsent_.back(), result);
    unsent_bytes_ += result.size();
}

void Client::flush()
{
    while (!unsent_.empty()) {
        const Bytes &packet = unsent_.front();
        if (send(socket_.get(), packet.data(), packet.size(), MSG_NOSIGNAL) < 0) {
            gone_ |= errno != EAGAIN;
            return;
        }
        unsent_bytes_ -= packet.size();
        unsent_.pop_front();
    }
}
