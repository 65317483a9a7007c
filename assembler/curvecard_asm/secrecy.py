"""Proves that no secret reaches anything that time depends on."""

from collections import deque
from collections.abc import Iterator

from curvecard_asm import effects
from curvecard_asm.diagnostics import Diagnostic, Note
from curvecard_asm.graph import Graph, Node
from curvecard_asm.routines import Routine, Step

# A cell, just before the node with this number.
_Fact = tuple[int, int]


def find_leaks(graphs: list[Graph]) -> Iterator[Diagnostic]:
    """One diagnostic for each place in the source, with the shortest chain that leads there."""
    seen = set()
    for graph in graphs:
        public = sum(map(effects.word, graph.program.public))
        secrets = graph.propagate(effects.MEMORY & ~public, _transfer)
        for number, node in enumerate(graph.nodes):
            step = node.step
            sink = _sink(step)
            leaked = secrets[number] & node.reads
            if sink and leaked and str(step.location) not in seen:
                seen.add(str(step.location))
                notes = (*_chain(graph, secrets, (number, leaked)), *node.call_notes())
                message = f"{sink} depends on a secret in {effects.describe(leaked, step)}"
                yield Diagnostic(step.location, message, _hint(step), notes)


def _sink(step: Step) -> str | None:
    if step.mnemonic == "LOOP":
        return "the loop count"
    if "fd" in step.fields:
        return "the field"
    return "the branch" if step.target is not None else None


def _hint(step: Step) -> str:
    remedy = "mark an input that is no secret with .public"
    return f"use SEL or FAIL, or {remedy}" if _sink(step) == "the branch" else remedy


def _transfer(node: Node, secrets: int) -> int:
    written = tainted = 0
    for reads, writes in node.flows:
        written |= writes
        if reads & secrets:
            tainted |= writes
    return secrets & ~written | tainted


def _chain(graph: Graph, secrets: list[int], sink: _Fact) -> list[Note]:
    """Searches backwards from the sink to the program's start, then tells it forwards."""
    later: dict[_Fact, _Fact | None] = {sink: None}
    frontier = deque([sink])
    while True:
        number, cell = fact = frontier.popleft()
        if number == 0 and cell & effects.MEMORY and not _is_public(cell, graph.program):
            break
        for earlier in graph.nodes[number].predecessors:
            for source in effects.each(_sources(graph.nodes[earlier], cell) & secrets[earlier]):
                if (earlier, source) not in later:
                    later[earlier, source] = fact
                    frontier.append((earlier, source))
    notes = []
    origin = cell
    while following := later[fact]:
        node, cell = graph.nodes[fact[0]], following[1]
        if any(flow.writes & cell for flow in node.flows):
            message = f"the secret passes to {effects.describe(cell, node.step)}"
            notes.append(Note(node.step.location, message))
        fact = following
    first_use = notes[0].location if notes else graph.nodes[sink[0]].step.location
    address, program = effects.address_of(origin), graph.program
    if address < len(program.inputs) and (declared := program.inputs[address]).location.line:
        return [Note(declared.location, f"input '{declared.name}' of {program} is secret"), *notes]
    return [Note(first_use, f"data word {address} is secret, as no .public names it"), *notes]


def _is_public(cell: int, program: Routine) -> bool:
    return effects.address_of(cell) in program.public


def _sources(node: Node, cell: int) -> int:
    """The cells before a node that decide one cell after it."""
    writers = [flow.reads for flow in node.flows if flow.writes & cell]
    return sum(writers) if writers else cell
