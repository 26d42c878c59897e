"""Plays each skill level against the one two below it, and prints the higher one's score."""

import argparse
import re
import subprocess

from henka.engine import VARIANTS
from henka.engine.facade import FULL_STRENGTH

from .programs import required

# Only full strength needs a limit. This one is about a fifteenth of a second.
NODES = 100_000


def score(variant: str, level: int, games: int) -> str:
    command = [required("henka"), "match", "--variant", variant, "--games", str(games), "--concurrency", "1"]
    for each in (level, level - 2):
        command += ["--engine", f"name={each}", f"option.SkillLevel={each}", f"option.Seed={1 + each}"]
    command += ["--each", f"nodes={NODES}", "option.Hash=4"]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return re.findall(r"\+\d+ -\d+ =\d+", said)[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variant", choices=VARIANTS, action="append", help="play just this game")
    parser.add_argument("--level", type=int, action="append", help="play just this level")
    parser.add_argument("--games", type=int, default=30, help="for each level (default: %(default)s)")
    arguments = parser.parse_args()
    for level in arguments.level or range(2, FULL_STRENGTH + 1, 2):
        scores = [f"{name} {score(name, level, arguments.games)}" for name in arguments.variant or VARIANTS]
        print(f"{level} against {level - 2}:", ", ".join(scores), flush=True)


if __name__ == "__main__":
    main()
