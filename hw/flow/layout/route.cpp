#include "route.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <stdexcept>

#include "site_map.hpp"

namespace layout
{

namespace
{

// Each round after the first rips up the critical paths, and negotiates again.
constexpr int ROUNDS = 24, MAX_PASSES = 400;

constexpr float HISTORY_STEP = 20, PRESSURE_GROWTH = 1.12f, MAX_PRESSURE = 8;

// As shares of the period: a path whose slack is within the band is critical, and a timing pass
// rips up the paths that take more than SLOW.
constexpr float CRITICAL_BAND = 0.4f, SLOW = 0.92f;

class Router
{
  public:
    Router(const Chip &chip, const Design &design, const Placement &placement);
    Routes run();

  private:
    bool is_overused(const Branch &branch) const { return search_.demand[branch.wire].users > 1; }
    void rip_up(int net, float max_share);
    void complete(int net);
    int pass(float max_share);
    void retime();
    bool negotiate(float pressure, int timing_passes);

    const Chip &chip_;
    const Design &design_;
    Search search_;
    std::vector<Tree> trees_;
    Timing timing_;

    // By sink.
    std::vector<Wire> wires_;
    std::vector<int> tips_;
    std::vector<float> delays_, criticality_;
};

Router::Router(const Chip &chip, const Design &design, const Placement &placement)
    : chip_(chip), design_(design), search_(chip), trees_(design.nets.size()),
      tips_(design.sinks.size(), NONE), criticality_(design.sinks.size())
{
    for (const Sink &sink : design.sinks) {
        wires_.push_back(sink.dedicated ? NONE : pin_wire(chip, design, placement, sink.pin));
        delays_.push_back(0);
        if (!sink.dedicated && trees_[sink.net].empty()) {
            Wire source = pin_wire(chip, design, placement, design.nets[sink.net].driver);
            trees_[sink.net].push_back({source, NONE, 0, 0});
        }
    }
    timing_ = analyse_timing(design, delays_);
}

// Rips up the connections that use an overused wire, or lie on a path that is too long.
void Router::rip_up(int net, float max_share)
{
    Tree &tree = trees_[net];
    const auto sinks = design_.nets[net].sinks();
    auto is_slow = [&](int sink) { return timing_.share[sink] > max_share; };
    if (std::ranges::none_of(tree, [&](const Branch &branch) { return is_overused(branch); }) &&
        std::ranges::none_of(sinks, is_slow))
        return;

    std::vector<bool> ripped(tree.size()), needed(tree.size());
    for (std::size_t i = 1; i < tree.size(); i++)
        ripped[i] = ripped[tree[i].parent] || is_overused(tree[i]);
    needed[0] = true;
    for (int sink : sinks) {
        if (tips_[sink] != NONE && (ripped[tips_[sink]] || is_slow(sink)))
            tips_[sink] = NONE;
        for (int i = tips_[sink]; i != NONE && !needed[i]; i = tree[i].parent)
            needed[i] = true;
    }

    std::vector<int> moved_to(tree.size());
    int kept = 1;
    for (std::size_t i = 1; i < tree.size(); i++) {
        if (needed[i]) {
            tree[i].parent = moved_to[tree[i].parent];
            tree[moved_to[i] = kept++] = tree[i];
        } else {
            search_.demand[tree[i].wire].users--;
        }
    }
    tree.resize(kept);
    for (int sink : sinks)
        if (tips_[sink] != NONE)
            tips_[sink] = moved_to[tips_[sink]];
}

void Router::complete(int net)
{
    std::vector<int> missing;
    for (int sink : design_.nets[net].sinks())
        if (wires_[sink] != NONE && tips_[sink] == NONE)
            missing.push_back(sink);
    if (missing.empty())
        return;

    Tree &tree = trees_[net];
    std::ranges::stable_sort(missing, std::greater(), [&](int sink) { return criticality_[sink]; });
    for (int sink : missing)
        tips_[sink] = search_.extend(
            tree, wires_[sink], design_.cell_of(design_.sinks[sink].pin).swaps, criticality_[sink]);

    std::vector<float> fanout(tree.size());
    for (std::size_t i = 1; i < tree.size(); i++)
        fanout[tree[i].parent]++;
    for (std::size_t i = 1; i < tree.size(); i++) {
        auto [base, per_fanout] = chip_.timings[tree[i].timing];
        tree[i].delay = tree[tree[i].parent].delay + base + per_fanout * fanout[tree[i].parent];
    }
    for (int sink : design_.nets[net].sinks())
        if (tips_[sink] != NONE)
            delays_[sink] = tree[tips_[sink]].delay;
}

// Returns the number of uses of overused wires.
int Router::pass(float max_share)
{
    for (int net = 0; net < std::ssize(trees_); net++) {
        if (!trees_[net].empty()) {
            rip_up(net, max_share);
            complete(net);
        }
    }
    int overused = 0;
    for (const Tree &tree : trees_) {
        for (const Branch &branch : tree) {
            if (is_overused(branch)) {
                search_.demand[branch.wire].history += HISTORY_STEP;
                overused++;
            }
        }
    }
    return overused;
}

// Criticality decays slowly, or a sink would give up its fast route as soon as it had it.
void Router::retime()
{
    timing_ = analyse_timing(design_, delays_);
    for (std::size_t sink = 0; sink < criticality_.size(); sink++) {
        float closeness = std::max(0.f, 1 - (1 - timing_.share[sink]) / CRITICAL_BAND);
        criticality_[sink] =
            std::max({0.1f, 0.98f * criticality_[sink], 0.97f * closeness * closeness});
    }
}

bool Router::negotiate(float pressure, int timing_passes)
{
    search_.pressure = pressure;
    for (int count = 0; count < MAX_PASSES; count++) {
        int overused = pass(count < timing_passes ? SLOW : 1);
        retime();
        if (count % 20 == 19)
            std::printf("route: %d overused, %.1f MHz\n", overused, timing_.mhz);
        if (!overused && count >= timing_passes)
            return true;
        search_.pressure = std::min(MAX_PRESSURE, PRESSURE_GROWTH * search_.pressure);
        search_.extra_expansions = 200 + 5 * count * count;
    }
    return false;
}

Routes Router::run()
{
    if (!negotiate(0.25f, 30))
        throw std::runtime_error("the design is too congested to route: try another seed");
    Routes best{trees_, delays_, timing_};
    for (int round = 1; round < ROUNDS && negotiate(2, 6); round++) {
        if (timing_.is_better_than(best.timing))
            best = {trees_, delays_, timing_};
        std::printf("route: %.1f MHz, and %.0f%% of a fixed period\n", timing_.mhz,
                    100 * timing_.overrun);
    }
    return best;
}

} // namespace

Routes route(const Chip &chip, const Design &design, const Placement &placement)
{
    return Router(chip, design, placement).run();
}

} // namespace layout
