// The RTL under Verilator, a clock cycle at a time. This header hides the model, so that its users
// are compiled once for all configs.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "bytes.hpp"
#include "curvecard_abi.h"

class Vcc_cluster;
class VerilatedContext;

struct Beat {
    ByteView data; // CC_BEAT_BYTES of them
    bool last;
};

// The beat that starts `offset` bytes into `record`.
inline Beat beat_at(ByteView record, size_t offset)
{
    return {record.subspan(offset, CC_BEAT_BYTES), offset + CC_BEAT_BYTES == record.size()};
}

class Cluster
{
  public:
    // Powers up with registers and memories full of noise from `seed`, so that a missing reset
    // shows; then resets, loads the microcode image, and runs until idle.
    explicit Cluster(const std::string &image_path, uint32_t seed = 0);
    ~Cluster();

    // The outputs depend on registers alone, so they hold until the next tick().
    bool idle() const;
    bool job_ready() const;
    std::optional<Beat> result() const;

    // One cycle. `job` goes in if job_ready(), and result() leaves if `result_ready`.
    void tick(const std::optional<Beat> &job, bool result_ready);

    // With no job in flight: runs until the wiping is done, and a little longer. When idle() rises,
    // the register file's read ports still hold the old value of the word that was wiped last.
    void settle();

    // For waveforms.
    Vcc_cluster &model() { return *model_; }
    std::function<void()> after_each_edge;

  private:
    void reset();
    void load(const std::string &image_path);

    std::unique_ptr<VerilatedContext> context_;
    std::unique_ptr<Vcc_cluster> model_;
    int cycles_to_drain_ = 0;
};
