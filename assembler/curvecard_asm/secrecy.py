"""Proves that no secret reaches anything that time depends on."""

from collections import deque
from collections.abc import Iterator
from itertools import pairwise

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
                path = _shortest_path(graph, secrets, (number, leaked))
                notes = (*_tell(graph, path), *node.call_notes())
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


def _shortest_path(graph: Graph, secrets: list[int], sink: _Fact) -> list[_Fact]:
    """Searches backwards for a secret word at the program's start; the path runs forwards."""
    later = {sink: sink}
    frontier = deque([sink])
    while not _is_origin(fact := frontier.popleft(), graph.program):
        number, cell = fact
        for earlier in graph.nodes[number].predecessors:
            for source in effects.each(_sources(graph.nodes[earlier], cell) & secrets[earlier]):
                if (earlier, source) not in later:
                    later[earlier, source] = fact
                    frontier.append((earlier, source))
    path = [fact]
    while path[-1] != sink:
        path.append(later[path[-1]])
    return path


def _is_origin(fact: _Fact, program: Routine) -> bool:
    number, cell = fact
    address = effects.address_of(cell)
    return number == 0 and address >= 0 and address not in program.public


def _sources(node: Node, cell: int) -> int:
    """The cells before a node that decide one cell after it."""
    writers = [flow.reads for flow in node.flows if flow.writes & cell]
    return sum(writers) if writers else cell


def _tell(graph: Graph, path: list[_Fact]) -> Iterator[Note]:
    program, origin = graph.program, path[0][1]
    address = effects.address_of(origin)
    if address < len(program.inputs) and (declared := program.inputs[address]).location.line:
        yield Note(declared.location, f"input '{declared.name}' of {program} is secret")
    else:
        load = graph.nodes[[number for number, cell in path if cell == origin][-1]]
        yield Note(load.step.location, f"data word {address} is secret, as no .public names it")
    for (number, _), (_, cell) in pairwise(path):
        node = graph.nodes[number]
        if node.writes & cell:
            message = f"the secret passes to {effects.describe(cell, node.step)}"
            yield Note(node.step.location, message)
