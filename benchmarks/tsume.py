"""Solves a file of mating problems, and prints the processor time and the nodes that each first proof takes.

python -m benchmarks.tsume
python -m benchmarks.tsume --omit-futile --seconds 10 problems.txt

A line of the file is an SFEN, which `;published length ;name` may follow.
"""

import argparse
import time
from pathlib import Path

from henka.engine import Board, MateResult, SearchControl, solve_mate
from henka.engine.text import read_text

CLASSICS = Path(__file__).parent.parent / "tests" / "data" / "tsume.txt"
ROW = "{:>8} {:>9} {:>8} {:>11} {:>6} {:>8} {:>8} {:>9}"


def measure(board: Board, arguments: argparse.Namespace) -> tuple[str, list[object]]:
    started = time.process_time()
    control = SearchControl()
    proofs: list[tuple[float, MateResult]] = []

    def stop_when_due(_: MateResult) -> None:
        if time.process_time() - started >= arguments.seconds:
            control.stop()

    result = solve_mate(
        board,
        hash_megabytes=arguments.hash,
        shorten=not arguments.first_proof,
        omit_futile=arguments.omit_futile,
        report=lambda proof: proofs.append((time.process_time() - started, proof)),
        progress=stop_when_due,
        control=control,
    )
    total = f"{time.process_time() - started:.2f}"
    if not proofs:
        return result.status, ["-", f"{result.nodes:,}", "-", total, result.status, "-"]
    seconds, first = proofs[0]
    shortest = "yes" if result.is_shortest else "no"
    return result.status, [f"{seconds:.2f}", f"{first.nodes:,}", len(first.pv), total, len(result.pv), shortest]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", nargs="?", type=Path, default=CLASSICS)
    parser.add_argument("--variant", default="shogi")
    parser.add_argument("--seconds", type=float, default=60, help="processor time for each problem")
    parser.add_argument("--hash", type=int, default=1024, help="megabytes")
    parser.add_argument("--omit-futile", action="store_true")
    parser.add_argument("--first-proof", action="store_true", help="do not shorten")
    arguments = parser.parse_args()
    lines = [line for line in read_text(arguments.file).splitlines() if line.strip() and not line.startswith("#")]
    print(ROW.format("problem", "published", "first s", "nodes", "plies", "total s", "plies", "shortest"))
    mates = 0
    for number, line in enumerate(lines, 1):
        position, published, name, *_ = *(field.strip() for field in line.split(";")), "", ""
        status, cells = measure(Board(arguments.variant, position), arguments)
        mates += status == "mate"
        print(ROW.format(name or number, published or "-", *cells), flush=True)
    print(f"{mates} of {len(lines)} mated")


if __name__ == "__main__":
    main()
