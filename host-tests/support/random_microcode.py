"""Random valid programs that always end, in which secrets may or may not reach control flow.

A program takes two secret inputs and then two public ones.
"""

from itertools import count

REGISTERS = [f"R{i}" for i in range(4)]
CONDITIONS = ["EQ", "NE", "ODD", "MZ", "KB", "KX"]


def random_source(rng, number=0):
    writer = _Writer(rng, number)
    lines = [
        f".table table_{number}",
        *(f".row {rng.getrandbits(256)}" for _ in range(2)),
        ".endtable",
        f".subroutine helper_{number}",
        *writer.block(2, ["branch"]),
        "RET",
        ".endsubroutine",
        f".program {number}",
        ".input key, nonce, m, n",
        ".public m, n",
        *(f"LD({address}, {register})" for address, register in enumerate(REGISTERS)),
        # Gives every flag a public value.
        *("LDI(0, R4)", "SL(R4, R4)", "LOOP(R4)", "NOP", "ENDLOOP"),
        *writer.block(4, ["branch", "loop", "call"]),
        "END",
        ".endprogram",
    ]
    return "\n".join(lines) + "\n"


class _Writer:
    def __init__(self, rng, number):
        self.rng = rng
        self.number = number
        self.labels = count()

    def block(self, size, kinds):
        for _ in range(size):
            kind = self.rng.choice(["plain", *kinds])
            yield from getattr(self, kind)([other for other in kinds if other != kind])

    def plain(self, _):
        a, b, c = (self.rng.choice(REGISTERS) for _ in range(3))
        condition, address = self.rng.choice(CONDITIONS), self.rng.randrange(4)
        yield self.rng.choice(
            [
                *(f"{name}({a}, {b}, {c})" for name in ("ADD", "MUL", "AND", "DIV", "SUB", "XOR")),
                *(f"{name}({a}, {c})" for name in ("SQR", "SL", "MOV", "SR4")),
                *(f"{name}({condition}, {a}, {b}, {c})" for name in ("SEL", "SQS")),
                f"LD({address}, {c})",
                f"LDT(table_{self.number}, {a}, {c})",
                f"ST({a}, {address})",
                f"FAIL({condition}, 64)",
            ]
        )

    def branch(self, kinds):
        label = f"skip_{next(self.labels)}"
        test = self.rng.choice(["BEQ", "BMZ", "BNC", *CONDITIONS])
        yield f"SL({self.rng.choice(REGISTERS)}, R4)"
        if test in CONDITIONS:
            yield from ("LDI(0, R4)", "LDI(1, R5)", f"SEL({test}, R4, R5, R4)", "SL(R4, R4)")
            test = "BEQ"
        yield f"{test}({label})"
        yield from self.block(2, kinds)
        yield f"{label}:"

    def loop(self, kinds):
        yield from ("LDI(7, R4)", f"AND({self.rng.choice(REGISTERS)}, R4, R4)", "LOOP(R4)")
        yield f"BIT({self.rng.choice(REGISTERS)})"
        yield from self.block(2, kinds)
        yield from self.plain(kinds)
        yield "ENDLOOP"

    def call(self, _):
        yield f"CALL(helper_{self.number})"
