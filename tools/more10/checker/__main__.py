"""Checks that White wins MORE10, and with it the knots from which Henka builds its tablebase."""

import argparse
import json
import lzma
import sys
from collections import Counter
from pathlib import Path

from .flaws import FlawError
from .hints import check_hints, read_hints
from .knots import check_knots, read_knots
from .memory import check_memory
from .start import check_start

CERTIFICATES = Path(__file__).parents[3] / "engine" / "games" / "more10" / "tablebase"
KNOTS_PATHS = [CERTIFICATES / "knots.json", CERTIFICATES / "more-knots.json"]
START_PATH = CERTIFICATES / "start.json"
HINTS_PATH = Path(__file__).parent.with_name("hints.txt.xz")
MEMORY_PATH = HINTS_PATH.with_name("memory.json.xz")


def check(knots_paths: list[Path], hints_path: Path, start_path: Path, memory_path: Path) -> None:
    knots = read_knots(knots_paths)
    start = json.loads(start_path.read_bytes())
    hints = read_hints(hints_path)
    memory = json.loads(lzma.decompress(memory_path.read_bytes()))
    endgames = check_knots(knots)
    print(f"The {len(knots)} knots hold. Endgames decided, with or without the repetition rule:")
    counts = Counter((sum(map(str.isupper, name)), sum(map(str.islower, name)), won) for name, won in endgames.items())
    for movers, waiters in sorted({key[:2] for key in counts if key[0]}):
        print(f"  {movers}v{waiters}: {counts[movers, waiters, True]:,} won, {counts[movers, waiters, False]:,} lost")
    further = check_memory(memory, knots)
    print(f"Strategies with memory decide {len(further.keys() - endgames.keys())} more.")
    check_hints(hints, endgames)
    print(f"The {len(hints):,} hints hold.")
    check_start(start, hints)
    moves = start["winning_move"]
    print(f"If the side to move wins {start['pivot']}, then {moves['mover_wins_pivot']} wins, and no other first move.")
    print(f"If it loses, then {moves['mover_loses_pivot']} wins, and no other first move.")
    print("White wins MORE10.")


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.more10.checker", description=__doc__)
    parser.add_argument("--knots", type=Path, nargs="+", default=KNOTS_PATHS, metavar="FILE", help="other knots")
    for name, path in (("hints", HINTS_PATH), ("start", START_PATH), ("memory", MEMORY_PATH)):
        parser.add_argument(f"--{name}", type=Path, default=path, metavar="FILE", help=f"in place of {path.name}")
    arguments = parser.parse_args()
    try:
        check(arguments.knots, arguments.hints, arguments.start, arguments.memory)
    except FlawError as flaw:
        sys.exit(f"The proof is wrong: {flaw}.")
    except OSError as error:
        sys.exit(f"The proof cannot be read: {error}.")
    except (lzma.LZMAError, ValueError, LookupError, TypeError, AttributeError) as error:
        sys.exit(f"The proof is malformed: {type(error).__name__}: {error}.")


if __name__ == "__main__":
    main()
