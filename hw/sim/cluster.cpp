#include "cluster.hpp"

#include <climits>
#include <stdexcept>

#include "Vcc_cluster.h"
#include "Vcc_cluster_cc_config_pkg.h"
#include "microcode.hpp"

namespace
{

constexpr int RESET_CYCLES = 8;
constexpr int DRAIN_CYCLES = 8;            // settle() needs 2; the rest allows for a deeper read.
constexpr int MAX_SETTLE_CYCLES = 100'000; // Far more than any wipe takes.
constexpr size_t CODE_WORDS = Vcc_cluster_cc_config_pkg::CODE_WORDS;

// The host is little-endian, so a wide port's words are a beat's bytes in order.
static_assert(sizeof Vcc_cluster::job_data_i == CC_BEAT_BYTES);
static_assert(sizeof Vcc_cluster::result_data_o == CC_BEAT_BYTES);
static_assert(sizeof Vcc_cluster::code_hash_i == sizeof Microcode::hash);

std::unique_ptr<VerilatedContext> noisy_context(uint32_t seed)
{
    constexpr int RANDOM_BITS = 2;
    auto context = std::make_unique<VerilatedContext>();
    context->threads(1);
    context->randReset(RANDOM_BITS);
    context->randSeed(seed % INT_MAX + 1); // Verilator takes zero to mean no fixed seed.
    return context;
}

} // namespace

Cluster::Cluster(const std::string &image_path, uint32_t seed)
    : context_(noisy_context(seed)), model_(std::make_unique<Vcc_cluster>(context_.get()))
{
    reset();
    load(image_path);
    settle();
}

Cluster::~Cluster()
{
    model_->final();
}

void Cluster::reset()
{
    context_->assertOn(false); // Noise breaks every invariant.
    model_->code_write_i = false;
    model_->rst_i = true;
    for (int cycle = 0; cycle < RESET_CYCLES; cycle++)
        tick(std::nullopt, false);
    model_->rst_i = false;
    context_->assertOn(true);
}

void Cluster::load(const std::string &image_path)
{
    Microcode code = read_microcode(image_path, CODE_WORDS);
    code.words.resize(CODE_WORDS);
    std::memcpy(model_->code_hash_i.data(), code.hash.data(), code.hash.size());
    model_->code_write_i = true;
    for (size_t address = 0; address < CODE_WORDS; address++) {
        model_->code_addr_i = address;
        model_->code_data_i = code.words[address];
        tick(std::nullopt, false);
    }
    model_->code_write_i = false;
}

bool Cluster::idle() const
{
    return model_->idle_o;
}

bool Cluster::job_ready() const
{
    return model_->job_ready_o;
}

std::optional<Beat> Cluster::result() const
{
    if (!model_->result_valid_o)
        return std::nullopt;
    const auto *data = reinterpret_cast<const uint8_t *>(model_->result_data_o.data());
    return Beat{{data, CC_BEAT_BYTES}, model_->result_last_o != 0};
}

void Cluster::tick(const std::optional<Beat> &job, bool result_ready)
{
    model_->job_valid_i = job.has_value();
    model_->job_last_i = job && job->last;
    if (job)
        std::memcpy(model_->job_data_i.data(), job->data.data(), CC_BEAT_BYTES);
    else
        std::memset(model_->job_data_i.data(), 0, CC_BEAT_BYTES);
    model_->result_ready_i = result_ready;

    for (bool level : {false, true}) {
        model_->clk_i = level;
        model_->eval();
        if (after_each_edge)
            after_each_edge();
    }
    cycles_to_drain_ = idle() ? std::max(cycles_to_drain_ - 1, 0) : DRAIN_CYCLES;
}

void Cluster::settle()
{
    for (int cycle = 0; cycles_to_drain_ > 0; cycle++) {
        if (cycle == MAX_SETTLE_CYCLES)
            throw std::logic_error("the RTL has no job, but does not go idle");
        tick(std::nullopt, false);
    }
}
