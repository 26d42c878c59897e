"""Henka against Henka under other people's match managers, as docs/other-programs.md sets them up.

A forfeit is any ending that the rules did not bring.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from henka.engine import VARIANTS, Board, Move
from henka.engine.variant import get_variant

from .programs import installed, required

NATURAL_ENDINGS = {
    # Henka's own words, which XBoard records
    *("checkmate", "no-moves", "all-captured", "repetition", "perpetual-check", "declaration", "max-plies"),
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
    done = subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", timeout=3600, stdin=subprocess.DEVNULL
    )
    if done.returncode:
        raise RuntimeError(f"{command[0]} exited with {done.returncode}:\n{done.stderr[-2000:]}")
    return done.stdout


def _suite(folder: Path, variant: str, spelling: str) -> str:
    flags = ["--variant", variant, "--shipped", "--count", "100", "--format", spelling, "--out", "suite.txt"]
    _run([required("henka"), "book", "openings", *flags], folder)
    return str(folder / "suite.txt")


def _ending_options(variant: str, plies: int | None) -> dict[str, str]:
    """Return the options that end every game, for a manager that leaves the rules to the engine."""
    plies = get_variant(variant).max_plies if plies is None else plies
    return {"EnteringKingRule": "CSARule27", "MaxMovesToDraw": str(plies)}


def ending_of(variant: str, start: str, moves: list[str], options: dict[str, str]) -> str:
    """Replay a game whose manager records no cause."""
    board = Board(variant, start)
    try:
        for move in moves:
            if move not in ("(none)", "0000"):
                board.push(move)
    except ValueError:
        return "illegal-move"
    if outcome := board.outcome():
        return outcome.reason
    # variantfishtest ends a game at `mate 1`, which in MORE10 may leave the loser to make a fatal repetition.
    if all(_loses_at_once(board, move) for move in board.legal_moves):
        return "repetition"
    if 0 < int(options["MaxMovesToDraw"]) <= board.ply():
        return "max-plies"
    return "declaration" if board.can_declare() else "unfinished"


def _loses_at_once(board: Board, move: Move) -> bool:
    board.push(move)
    outcome = board.outcome()
    board.pop()
    return outcome is not None and outcome.winner == board.turn.opponent


def play_under_xboard(
    folder: Path, games: int, variant: str, seconds: int = 5, plies: int | None = None
) -> Counter[str]:
    options = ",".join(["OwnBook=1", *map("=".join, _ending_options(variant, plies).items())])
    engines = [
        "-fcp",
        required("henka"),
        "-scp",
        required("henka"),
        "-firstOptions",
        options,
        "-secondOptions",
        options,
    ]
    match = ["-variant", variant, "-mg", str(games), "-tc", f"0:{seconds:02}", "-soundMove", ""]
    _run([required("xvfb-run"), "-a", required("xboard"), *engines, *match, *XBOARD_FLAGS.split()], folder)
    record = (folder / "games.pgn").read_text(encoding="utf-8")
    return Counter(re.findall(r"\{([^{}]*)\}\s(?:1-0|0-1|1/2-1/2|\*)\s", record))


def play_under_variantfishtest(folder: Path, games: int, variant: str, plies: int | None = None) -> Counter[str]:
    options = _ending_options(variant, plies)
    command = [sys.executable, required("variantfishtest.py"), required("henka"), required("henka")]
    command += ["-v", variant, "-n", str(games), "-t", "1000", "-i", "30", "-b", _suite(folder, variant, "fen")]
    command += [f"--engine-options={engine}:{name}={options[name]}" for engine in (1, 2) for name in options]
    played = re.findall(r"^Game \(\w+\):\nfen (.*)\n(.*)", _run([*command, "--verbosity", "2"], folder), re.MULTILINE)
    return Counter(ending_of(variant, start, moves.split(), options) for start, moves in played[:games])


def play_under_cutegames(folder: Path, games: int, variant: str, plies: int | None = None) -> Counter[str]:
    options = _ending_options(variant, plies)
    settings = {
        "games": games,
        "openings": {"path": _suite(folder, variant, "fen"), "repeat": True},
        "timecontrol": {"type": "clock", "time": 1000, "increment": 30},
        "options": options,
        "pgn": {"enabled": True, "path": "games.pgn"},
        "engines": [{"name": name, "path": required(f"henka-{variant}")} for name in "ab"],
    }
    (folder / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
    _run([required("cutegames"), "--settings", "settings.json"], folder)
    record = (folder / "games.pgn").read_text(encoding="utf-8")
    endings: Counter[str] = Counter()
    for start, tags, text in re.findall(r'\[FEN "(.*)"\]\n((?:\[.*\n)*)\n(.*)', record):
        moves = [word for word in text.split()[:-1] if not word.endswith(".")]
        adjudicated = re.search(r'\[Adjudicated "(.*)"', tags)
        endings[adjudicated[1] if adjudicated else ending_of(variant, start, moves, options)] += 1
    return endings


def play_under_cshogi(folder: Path, games: int, byoyomi: int = 50, plies: int = 256) -> Counter[str]:
    match = ["--games", str(games), "--byoyomi", str(byoyomi), "--opening", _suite(folder, "shogi", "usi")]
    match += ["--draw", str(plies), *(f"--options{engine}=MaxMovesToDraw:{plies}" for engine in (1, 2))]
    match += ["--csa", "games.csa", "--multi-csa"]
    _run([sys.executable, "-m", "cshogi.cli", required("henka-shogi"), required("henka-shogi"), *match], folder)
    record = (folder / "games.csa").read_text(encoding="utf-8", errors="replace")
    return Counter(re.findall(r"^%[-+\w]+", record, re.MULTILINE))


def play_under_shogiarena(folder: Path, games: int, plies: int = 320) -> Counter[str]:
    # JSON is YAML.
    for name in "ab":
        engine = {"name": name, "engine_path": required("henka-shogi")}
        (folder / f"{name}.yaml").write_text(json.dumps(engine), encoding="utf-8")
    tournament = {
        "experiment_name": "henka",
        "engines": [{"engine_path": "a.yaml"}, {"engine_path": "b.yaml"}],
        "tournament": {"scheduler": "round_robin", "games_per_pair": games, "num_parallel": 1},
        "rules": {
            "time_control": {"time_ms": 1000, "increment_ms": 30},
            "initial_positions": {"type": "file", "source": _suite(folder, "shogi", "usi")},
            "adjudication": {"max_plies": plies},
        },
        "dashboard": {"enabled": False},
    }
    (folder / "tournament.yaml").write_text(json.dumps(tournament), encoding="utf-8")
    arena = required("shogiarena")
    _run([arena, "run", "tournament", "tournament.yaml", "--run-dir", "run"], folder)
    return Counter(
        json.loads(_run([arena, "results", "summary", "run", "--format", "json"], folder))["raw_result_counts"]
    )


def forfeits(endings: Counter[str], games: int) -> int:
    """A game that left no record counts as a forfeit too."""
    return games - sum(count for ending, count in endings.items() if ending in NATURAL_ENDINGS)


def main() -> int:
    # Each with the program that it needs.
    runs: dict[str, tuple[str, Callable[..., Counter[str]]]] = {
        "cshogi": ("henka", play_under_cshogi),
        "shogiarena": ("shogiarena", play_under_shogiarena),
    }
    for program, play in (
        ("xboard", play_under_xboard),
        ("variantfishtest.py", play_under_variantfishtest),
        ("cutegames", play_under_cutegames),
    ):
        runs |= {f"{Path(program).stem}-{variant}": (program, partial(play, variant=variant)) for variant in VARIANTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=runs, action="append", help="run just this (default: all on the PATH)")
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--max-plies", type=int, help="draw at this length instead of the recipe's")
    arguments = parser.parse_args()
    length = {} if arguments.max_plies is None else {"plies": arguments.max_plies}
    total = 0
    for name in arguments.only or runs:
        program, run = runs[name]
        if not (arguments.only or installed(program)):
            print(f"{name}: not run, since {program} is not on the PATH")
            continue
        with tempfile.TemporaryDirectory() as folder:
            endings = run(Path(folder), arguments.games, **length)
        lost = forfeits(endings, arguments.games)
        total += lost
        print(f"{name}: {lost} forfeits in {arguments.games} games; {dict(endings)}", flush=True)
    return int(total > 0)


if __name__ == "__main__":
    sys.exit(main())
