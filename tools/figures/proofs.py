"""The table of proofs."""

from hw.formal.proofs import Proof, load_proofs
from tools.figures.markdown import table


def _reach(proof: Proof) -> str:
    if proof.depth:
        return f"**{proof.depth} cycles**"
    return f"Unbounded, by {proof.induction}-induction" if proof.induction else "Unbounded, by PDR"


def proofs() -> str:
    lines = ([f"`{proof.name}`", proof.claim, _reach(proof)] for proof in load_proofs())
    return table([["Proof", "Shows", "Depth"], *lines])
