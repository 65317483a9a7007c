"""Times OpenSSL again for the saved rows, and keeps each one's best speed on this kind of host.

A busy machine can halve a core's speed for seconds, even in CPU time, which flatters the card.
"""

from collections import defaultdict
from itertools import islice

from curvecard.benchmark import openssl_rate, steps_of
from curvecard.benchmark_steps import find_algorithm
from curvecard.commands.bench.host import describe_host
from tools.figures import saved
from tools.figures.cycles import SUBJECTS, subject_of

SWEEPS = 3
JOBS = 8


def main() -> None:
    host = describe_host()
    files = {config: saved.load(config) for config in SUBJECTS}
    best: dict[tuple[str, str, str | None], float] = defaultdict(float)
    for file in files.values():
        for row in file["measurements"]:
            known = row["openssl_ops_s"] if file["host"] == host else None
            best[subject_of(row)] = max(best[subject_of(row)], known or 0)

    for _ in range(SWEEPS):
        for curve, op, certificate in best:
            signer = find_algorithm(certificate)[1] if certificate else None
            steps = steps_of(find_algorithm(curve)[1], op, signer)
            rate = openssl_rate(steps, [list(islice(step.cases, JOBS)) for step in steps])
            best[curve, op, certificate] = max(best[curve, op, certificate], rate or 0)

    for config, file in files.items():
        for row in file["measurements"]:
            row["openssl_ops_s"] = best[subject_of(row)] or None
        saved.save(config, file | {"host": host})


if __name__ == "__main__":
    main()
