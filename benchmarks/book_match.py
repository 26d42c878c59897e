"""How varied are games from the start with the shipped book, and how does it score against no book?"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from henka.engine.network import network_variants

OPENING_PLIES = (6, 8, 12)
SAMPLE = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variant", choices=network_variants(), required=True)
    parser.add_argument("--out", type=Path, required=True, help="a folder for the match")
    parser.add_argument("--nodes", type=int, default=3000)
    parser.add_argument("--games", type=int, default=SAMPLE)
    parser.add_argument("--both", action="store_true", help="give the book to both sides")
    flags, rest = parser.parse_known_args()

    book = ["option.OwnBook=true"]
    command = [sys.executable, "-m", "henka.adapters.cli", "match", "--variant", flags.variant, "--out", str(flags.out)]
    command += ["--engine", "name=book", *book, "--engine", "name=other", *(book if flags.both else [])]
    command += ["--each", f"nodes={flags.nodes}", "option.Hash=4", "--openings", "plies=0", "--games", str(flags.games)]
    subprocess.run(command + rest, check=True)

    games = [json.loads(line) for line in (flags.out / "games.jsonl").read_text(encoding="utf-8").splitlines()]
    games.sort(key=lambda game: game["game"])
    for plies in OPENING_PLIES:
        openings = [tuple(game["moves"][:plies]) for game in games]
        counts = [len(set(openings[first : first + SAMPLE])) for first in range(0, len(openings), SAMPLE)]
        print(f"different first {plies} plies in each {SAMPLE} games: {counts}")


if __name__ == "__main__":
    main()
