"""Finds the paths from operands to the timing in a netlist of the cluster.

Any input of a cell is taken to reach all its outputs, at once or in a later cycle. So if a net has
no path from the operands, it has the same values in every run that differs only in them.
docs/design/constant-time.md has the whole argument.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from hw.flow.gates.netlist import ONE
from hw.flow.gates.yosys import Design

SOURCE = "job_data_i"

# The only registers through which data may reach the timing. A proof shows what each can take.
DECLASSIFIED = (
    *("*.u_output.job_header_i", "*u_dispatch.identify_q"),  # Headers: the first is the intake's.
    "*.u_context.taken_q",  # Branches.
    *("*.u_reply.no_rounds_q", "*.u_reply.last_round_q"),  # Loop counts.
    *("*.u_reply.field_q", "*.u_reply.field_status_q"),  # Field words.
)

# All that these depend on is then public too.
PUBLIC = (
    *("job_ready_o", "result_valid_o", "result_last_o", "idle_o"),
    *("*.u_state.state_q", "u_identity.busy_q", "u_identity.working_q"),  # The cycle counters.
    *("*.u_issue.request_i", "*.u_context.commit_q", "*.u_scoreboard.busy_o"),
    "*.lower_first_q",  # Every arbiter.
)
# What quiets an idle unit, by the unit that a config needs for it.
GATING = {
    "binary": ("*.u_operands.from_store_q", "*.u_divider.stepping_q"),
    "prime": ("*.u_steps.turning_q", "*.u_adder.source_q", "*.u_table.valid_q"),
}


def leaks(
    design: Design, units: Iterable[str], declassified: Iterable[str] = DECLASSIFIED
) -> list[str]:
    """The shortest path to each public wire that operands reach, by the registers on it."""
    successors: dict[int, list[list[int]]] = defaultdict(list)
    registers = set()
    for cell in design.cells.values():
        outputs = design.nets(cell, "output")
        for net in design.nets(cell, "input"):
            successors[net].append(outputs)
        if "Q" in cell["connections"] or "mem" in cell["type"] or "DP" in cell["type"]:
            registers.update(outputs)

    stops = {net for _, net in _matching(design, declassified)}
    if strays := stops - registers:
        raise ValueError(f"{design.name_of(min(strays))} is not a register")
    sources: dict[int, int | None] = dict.fromkeys(design.wires[SOURCE])
    queue = deque(sources)
    while queue:
        net = queue.popleft()
        for later in (each for outputs in successors[net] for each in outputs):
            if later not in sources and later not in stops:
                sources[later] = net
                queue.append(later)

    def path(net: int | None) -> list[str]:
        nets = []
        while net is not None:
            nets.append(net)
            net = sources[net]
        return [SOURCE, *(design.name_of(each) for each in nets[::-1] if each in registers)]

    public = [*PUBLIC, *(pattern for unit in units for pattern in GATING[unit])]
    reached = {name: path(net) for name, net in _matching(design, public) if net in sources}
    paths = sorted(([*steps, name] for name, steps in reached.items()), key=len)
    return [" -> ".join(dict.fromkeys(steps)) for steps in paths]


def _matching(design: Design, patterns: Iterable[str]) -> Iterator[tuple[str, int]]:
    for pattern in patterns:
        names = [name for name in design.wires if fnmatchcase(name, pattern)]
        if not names:
            raise ValueError(f"the netlist has no wire {pattern}")
        yield from ((name, net) for name in names for net in design.wires[name] if net > ONE)
