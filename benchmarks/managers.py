"""Henka against Henka under other people's match managers. A forfeit is any ending that the rules did not bring."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

from henka.engine import VARIANTS

from .programs import required

NATURAL_ENDINGS = {
    # Henka's own announcements, which XBoard records
    *("checkmate", "no-moves", "all-captured", "repetition", "perpetual-check"),
    # cshogi's CSA records, in which a mated side resigns
    *("%TORYO", "%SENNICHITE", "%KACHI", "%JISHOGI"),
    # ShogiArena's results
    *("BLACK_WIN", "WHITE_WIN", "DRAW_BY_REPETITION", "DRAW_BY_MAX_PLIES"),
    *("BLACK_WIN_BY_DECLARATION", "WHITE_WIN_BY_DECLARATION"),
}
XBOARD_FLAGS = (
    "-noGUI -xlegal -testClaims false -repeatsToDraw 0 -ruleMoves 0 -autoCallFlag true -inc 0 -matchPause 10 -xponder "
    "-popupExitMessage false -saveSettingsOnExit false -sgf games.pgn"
)


def _run(command: list[str], folder: Path) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=3600, stdin=subprocess.DEVNULL)
    if done.returncode:
        raise RuntimeError(f"{command[0]} exited with {done.returncode}:\n{done.stderr[-2000:]}")
    return done.stdout


def play_under_xboard(folder: Path, games: int, variant: str, seconds: int = 5) -> Counter[str]:
    engines = ["-fcp", required("henka"), "-scp", required("henka")]
    match = ["-variant", variant, "-mg", str(games), "-tc", f"0:{seconds:02}", "-soundMove", ""]
    _run([required("xvfb-run"), "-a", required("xboard"), *engines, *match, *XBOARD_FLAGS.split()], folder)
    return Counter(re.findall(r"\{([^{}]*)\}\s(?:1-0|0-1|1/2-1/2|\*)\s", (folder / "games.pgn").read_text()))


def play_under_cshogi(folder: Path, games: int, byoyomi: int = 50) -> Counter[str]:
    match = ["--games", str(games), "--byoyomi", str(byoyomi), "--draw", "256", "--csa", "games.csa", "--multi-csa"]
    _run([sys.executable, "-m", "cshogi.cli", required("henka-shogi"), required("henka-shogi"), *match], folder)
    return Counter(re.findall(r"^%[-+\w]+", (folder / "games.csa").read_text(errors="replace"), re.MULTILINE))


def play_under_shogiarena(folder: Path, games: int) -> Counter[str]:
    # JSON is YAML.
    for name in "ab":
        (folder / f"{name}.yaml").write_text(json.dumps({"name": name, "engine_path": required("henka-shogi")}))
    tournament = {
        "experiment_name": "henka",
        "engines": [{"engine_path": "a.yaml"}, {"engine_path": "b.yaml"}],
        "tournament": {"scheduler": "round_robin", "games_per_pair": games, "num_parallel": 1},
        "rules": {"time_control": {"time_ms": 1000, "increment_ms": 30}},
        "dashboard": {"enabled": False},
    }
    (folder / "tournament.yaml").write_text(json.dumps(tournament))
    arena = required("shogiarena")
    _run([arena, "run", "tournament", "tournament.yaml", "--run-dir", "run"], folder)
    return Counter(
        json.loads(_run([arena, "results", "summary", "run", "--format", "json"], folder))["raw_result_counts"]
    )


def forfeits(endings: Counter[str], games: int) -> int:
    """A game that left no record counts as a forfeit too."""
    return games - sum(count for ending, count in endings.items() if ending in NATURAL_ENDINGS)


def main() -> int:
    runs = {f"xboard-{variant}": partial(play_under_xboard, variant=variant) for variant in VARIANTS}
    runs |= {"cshogi": partial(play_under_cshogi), "shogiarena": partial(play_under_shogiarena)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=runs, action="append", help="run just this manager")
    parser.add_argument("--games", type=int, default=20)
    arguments = parser.parse_args()
    total = 0
    for name in arguments.only or runs:
        with tempfile.TemporaryDirectory() as folder:
            endings = runs[name](Path(folder), arguments.games)
        total += forfeits(endings, arguments.games)
        print(
            f"{name}: {forfeits(endings, arguments.games)} forfeits in {arguments.games} games; {dict(endings)}",
            flush=True,
        )
    return int(total > 0)


if __name__ == "__main__":
    sys.exit(main())
