// An event-driven simulator of netlist.py's gates, without delays. simulator.py calls it.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <random>
#include <span>
#include <vector>

namespace
{

using Nets = std::vector<int>;

// A gate keeps its inputs' values as the bits of one word, which their drivers keep up to date.
struct Gate {
    enum Kind : uint8_t { LUT, MULTIPLIER, READ, FLIP_FLOP, CLOCKED_READ, WRITE };

    uint64_t inputs;
    uint32_t table; // Or a flip-flop's reset value, or the number of a block.
    int output;
    Kind kind;
    bool is_queued;
    int16_t clock; // Negative for a gate that has none.
};

struct Load {
    int gate;
    int bit;
};

// A multiplier's or a memory's. A port's inputs are its enable, its reset, its address and its
// data.
struct Block {
    Nets outputs;
    std::vector<uint16_t> words;
    int address_bits, reader, writer;

    uint32_t address(const Gate &port) const
    {
        return port.inputs >> 2 & ((1u << address_bits) - 1);
    }
};

struct Clock {
    int64_t period, next_edge;
    std::vector<int> queue;
};

constexpr int FACTOR_BITS = 18;

} // namespace

struct Simulator {
    std::vector<uint8_t> values;
    std::vector<uint32_t> toggles;
    std::vector<Gate> gates; // Those without a clock come first, each after its sources.
    std::vector<Block> blocks;
    std::vector<Clock> clocks;
    std::vector<std::vector<Load>> loads_by_net;
    std::vector<Load> loads;
    std::vector<uint32_t> first_load;
    std::vector<uint64_t> stale, stale_words; // A bit for each gate, and for each word of those.
    std::vector<int> due, changed;
    std::minstd_rand noise;
    int64_t now = 0;

    void add(Gate gate, std::span<const int> inputs)
    {
        for (int bit = 0; int net : inputs)
            loads_by_net[net].push_back({int(gates.size()), bit++});
        gates.push_back(gate);
    }

    void start()
    {
        for (const auto &some : loads_by_net) {
            first_load.push_back(loads.size());
            loads.insert(loads.end(), some.begin(), some.end());
        }
        first_load.push_back(loads.size());
        loads_by_net.clear();
        stale.resize(gates.size() / 64 + 1);
        stale_words.resize(stale.size() / 64 + 1);

        drive(1, true);
        for (int index = 0; index < std::ssize(gates); index++) {
            if (gates[index].kind == Gate::FLIP_FLOP)
                drive(gates[index].output, gates[index].table);
            wake(index);
        }
        settle();
    }

    void wake(int index)
    {
        Gate &gate = gates[index];
        if (gate.clock < 0) {
            stale[index / 64] |= uint64_t{1} << index % 64;
            stale_words[index / 4096] |= uint64_t{1} << index / 64 % 64;
        } else if (!gate.is_queued) {
            gate.is_queued = true;
            clocks[gate.clock].queue.push_back(index);
        }
    }

    void flip(int net)
    {
        values[net] ^= 1;
        toggles[net]++;
        for (uint32_t at = first_load[net], end = first_load[net + 1]; at < end; at++) {
            gates[loads[at].gate].inputs ^= uint64_t{1} << loads[at].bit;
            wake(loads[at].gate);
        }
    }

    void drive(int net, bool value)
    {
        if (values[net] != value)
            flip(net);
    }

    void drive(std::span<const int> nets, uint64_t value)
    {
        for (int bit = 0; int net : nets)
            drive(net, value >> bit++ & 1);
    }

    void evaluate(const Gate &gate)
    {
        if (gate.kind == Gate::LUT)
            return drive(gate.output, gate.table >> gate.inputs & 1);
        const Block &block = blocks[gate.table];
        if (gate.kind == Gate::READ)
            return drive(block.outputs, block.words[block.address(gate)]);
        drive(block.outputs, gate.inputs % (1 << FACTOR_BITS) * (gate.inputs >> FACTOR_BITS));
    }

    void settle()
    {
        for (size_t group = 0; group < stale_words.size(); group++) {
            while (stale_words[group]) {
                const int place = std::countr_zero(stale_words[group]);
                const size_t word = 64 * group + place;
                while (const uint64_t bits = stale[word]) {
                    stale[word] = bits & (bits - 1);
                    evaluate(gates[64 * word + std::countr_zero(bits)]);
                }
                stale_words[group] &= ~(uint64_t{1} << place);
            }
        }
    }

    void read(const Gate &port)
    {
        const Block &block = blocks[port.table];
        const Gate &writer = gates[block.writer];
        const uint32_t address = block.address(port);
        const bool collides =
            writer.inputs & 1 && writer.clock == port.clock && block.address(writer) == address;
        uint32_t word = port.inputs & 2 ? 0 : collides ? noise() : block.words[address];
        for (int net : block.outputs) {
            if (values[net] != (word & 1))
                changed.push_back(net);
            word >>= 1;
        }
    }

    // All the clocks that rise now sample before any output changes.
    void rise()
    {
        due.clear();
        for (Clock &clock : clocks) {
            if (clock.next_edge != now)
                continue;
            clock.next_edge += clock.period;
            due.insert(due.end(), clock.queue.begin(), clock.queue.end());
            clock.queue.clear();
        }

        changed.clear();
        size_t writes = 0;
        for (const int index : due) {
            Gate &gate = gates[index];
            const bool enable = gate.inputs & 1, reset = gate.inputs & 2;
            gate.is_queued = false;
            if (gate.kind == Gate::WRITE)
                due[writes++] = index;
            else if (gate.kind == Gate::CLOCKED_READ && (enable || reset))
                read(gate);
            else if ((enable || reset) &&
                     values[gate.output] != (reset ? gate.table : gate.inputs >> 2))
                changed.push_back(gate.output);
        }
        for (const int index : std::span(due).first(writes)) {
            const Gate &port = gates[index];
            Block &block = blocks[port.table];
            if (port.inputs & 1)
                block.words[block.address(port)] = port.inputs >> (2 + block.address_bits);
            wake(block.reader);
        }
        for (const int net : changed)
            flip(net);
        settle();
    }

    void run(int64_t time)
    {
        for (const int64_t end = now + time;; rise()) {
            now = std::ranges::min_element(clocks, {}, &Clock::next_edge)->next_edge;
            if (now > end) {
                now = end;
                return;
            }
        }
    }
};

extern "C" {

Simulator *gates_new(int nets)
{
    auto *simulator = new Simulator;
    simulator->values.resize(nets);
    simulator->toggles.resize(nets);
    simulator->loads_by_net.resize(nets);
    return simulator;
}

void gates_free(Simulator *simulator)
{
    delete simulator;
}

void gates_add_clock(Simulator *simulator, int64_t period, int64_t first_edge)
{
    simulator->clocks.push_back({period, first_edge, {}});
}

void gates_add(Simulator *simulator, Gate::Kind kind, int clock, uint32_t table, int output,
               const int *inputs, int count)
{
    const int index = simulator->gates.size();
    if (kind == Gate::WRITE)
        simulator->blocks[table].writer = index;
    else if (kind == Gate::READ || kind == Gate::CLOCKED_READ)
        simulator->blocks[table].reader = index;
    simulator->add({0, table, output, kind, false, int16_t(clock)}, {inputs, inputs + count});
}

int gates_add_block(Simulator *simulator, const int *outputs, int count, int address_bits,
                    const int *words, int word_count)
{
    Block block{{outputs, outputs + count}, {words, words + word_count}, address_bits, 0, 0};
    block.words.resize(size_t{1} << address_bits);
    simulator->blocks.push_back(block);
    return simulator->blocks.size() - 1;
}

void gates_start(Simulator *simulator)
{
    simulator->start();
}

void gates_run(Simulator *simulator, int64_t time)
{
    simulator->run(time);
}

void gates_write(Simulator *simulator, const int *nets, int count, uint64_t value)
{
    simulator->drive({nets, nets + count}, value);
    simulator->settle();
}

uint64_t gates_read(Simulator *simulator, const int *nets, int count)
{
    uint64_t value = 0;
    for (int bit = 0; bit < count; bit++)
        value |= uint64_t{simulator->values[nets[bit]]} << bit;
    return value;
}

const uint32_t *gates_toggles(Simulator *simulator)
{
    return simulator->toggles.data();
}
}
