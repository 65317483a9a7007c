#include "router.hpp"

#include <cstddef>
#include <stdexcept>

namespace
{

template <typename Header> void set_tag(Bytes &record, uint64_t tag)
{
    std::memcpy(&record.at(offsetof(Header, tag)), &tag, sizeof tag);
}

} // namespace

void Router::run(int cycles)
{
    bool jobs_may_wait = true;
    for (int cycle = 0; cycle < cycles; cycle++) {
        if (job_.empty() && jobs_may_wait)
            jobs_may_wait = start_next_job();
        if (!busy())
            break;
        tick();
    }
    // The last wipe ends before the last result goes out, so that a client that waits for each
    // result always meets an idle card, and its cycle counts repeat.
    if (!busy())
        cluster_.settle();
}

bool Router::start_next_job()
{
    auto turn = clients_.upper_bound(last_turn_);
    for (size_t asked = 0; asked < clients_.size(); asked++, turn++) {
        if (turn == clients_.end())
            turn = clients_.begin();
        auto &[id, client] = *turn;
        if (auto job = client.take_job()) {
            job_ = std::move(*job);
            fed_bytes_ = 0;
            last_turn_ = id;
            owners_[++last_tag_] = {id, header_of<cc_job_header>(job_).tag};
            set_tag<cc_job_header>(job_, last_tag_);
            return true;
        }
    }
    return false;
}

void Router::tick()
{
    if (const auto beat = cluster_.result()) {
        append(result_, beat->data);
        if (beat->last)
            finish_result();
    }
    if (job_.empty()) {
        cluster_.tick(std::nullopt, true);
        return;
    }
    const bool accepted = cluster_.job_ready();
    cluster_.tick(beat_at(job_, fed_bytes_), true);
    if (accepted && (fed_bytes_ += CC_BEAT_BYTES) == job_.size())
        discard(job_);
}

void Router::finish_result()
{
    const auto entry = owners_.extract(header_of<cc_result_header>(result_).tag);
    if (!entry)
        throw std::logic_error("the RTL sent a result that belongs to no job");
    const Owner &owner = entry.mapped();
    if (const auto found = clients_.find(owner.client); found != clients_.end()) {
        set_tag<cc_result_header>(result_, owner.tag);
        found->second.deliver(result_);
    }
    discard(result_);
}
