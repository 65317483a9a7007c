"""Finds what a program reads before it has written it."""

from curvecard_asm import effects
from curvecard_asm.diagnostics import Note, Report
from curvecard_asm.graph import Graph, Node
from curvecard_asm.scope import Symbol


def check_registers(graph: Graph, report: Report) -> None:
    ever_written = None
    for node, unwritten in _early_reads(graph, effects.REGISTERS):
        ever_written = ever_written or graph.propagate(0, lambda n, cells: cells | n.writes)
        for cell in effects.each(unwritten):
            sometimes = cell & ever_written[graph.nodes.index(node)]
            message = f"{effects.describe(cell, node.step)} is read before it is written"
            notes = list(node.call_notes())
            if node.call:
                notes.append(Note(graph.program.location, f"in {graph.program}"))
            report.error(
                node.step.location,
                f"{message} on some path" if sometimes else message,
                "each branch may go either way, and a loop may run no round" if sometimes else "",
                *notes,
            )


def infer_interface(graph: Graph) -> None:
    """In the paper's style, a program's loads and stores say what its operands are."""
    program = graph.program
    loaded = (effects.address_of(cells) for _, cells in _early_reads(graph, effects.MEMORY))
    stored = [node.step.fields["address"] for node in graph.nodes if node.step.mnemonic == "ST"]
    inputs = range(max(loaded, default=-1) + 1)
    outputs = range(min(stored), max(stored) + 1) if stored else range(len(inputs), len(inputs))
    program.inputs = [Symbol(f"in{a}", program.location, a) for a in inputs]
    program.outputs = [Symbol(f"out{i}", program.location, a) for i, a in enumerate(outputs)]
    program.output_address = outputs.start


def _early_reads(graph: Graph, cells: int) -> list[tuple[Node, int]]:
    unwritten = graph.propagate(cells, lambda node, cells: cells & ~node.writes)
    pairs = zip(graph.nodes, unwritten, strict=True)
    return [(node, early) for node, cells in pairs if (early := cells & node.reads)]
