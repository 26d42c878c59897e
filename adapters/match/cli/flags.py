"""The command line of `henka match`, which also reads lines written for fastchess and cutechess."""

import argparse
import os
import re
from pathlib import Path

from henka.adapters.common.arguments import CommandParser, UsageError
from henka.adapters.common.values import choice, number, read_settings, whole_number
from henka.adapters.match.settings import DrawRule, OpeningSettings, ResignRule, Rules, Settings, Timeouts
from henka.adapters.match.stats.sprt import MODELS, Sprt
from henka.adapters.match.tournament.schedule import round_pairings
from henka.engine import VARIANTS
from henka.engine.facade import MAX_GAME_PLIES
from henka.engine.variant import DEFAULT_VARIANT, get_variant

from .engine_flags import DEFAULT_TIME_CONTROL, read_engines

DEFAULT_GAMES_PER_PAIRING = 10
LARGEST_SPRT_ELO = 1000
# Other runners' flags for what always happens here, and for what never does.
ALWAYS_ON = ("--repeat", "--recover", "--report", "--autosaveinterval", "--force-concurrency")
WITHOUT_EFFECT = ("--output", "--scoreinterval", "--outcomeinterval", "--use-affinity", "--wait", "--debug")

DESCRIPTION = f"""\
Referee games between USI or UCI engines, and tell which is stronger.

--engine and --each take:
  cmd=COMMAND        the program and its arguments (default: this Henka)
  git=REV            a revision of Henka, built once and cached
  name=NAME  dir=FOLDER  args=ARGUMENTS  proto=usi|uci  option.NAME=VALUE  timemargin=MS  restart=on
and a limit (default: tc={DEFAULT_TIME_CONTROL}):
  tc=[MOVES/]SECONDS[+INC]  byoyomi=SECONDS  st=SECONDS  depth=N  nodes=N

Flags may be written with one dash, as for fastchess and cutechess."""
EXAMPLE = """\
henka match --variant bario --engine name=new --engine name=old git=HEAD~1 \\
      --each tc=10+0.1 option.Hash=16 --concurrency 2 --sprt elo0=0 elo1=20 --out runs/new"""


def read_command_line(argv: list[str]) -> Settings:
    flags = _parser().parse_args([f"-{word}" if re.fullmatch(r"-[a-z][a-z-]+(=.*)?", word) else word for word in argv])
    engines = read_engines(flags.engine, flags.each, flags.timemargin)
    notes = [f"{flag} has no effect here" for flag in WITHOUT_EFFECT if vars(flags)[flag] is not None]
    gauntlet = 0
    if choice("--tournament", flags.tournament, ("round-robin", "roundrobin", "gauntlet")) == "gauntlet":
        gauntlet = whole_number("--seeds", flags.seeds, least=1, most=len(engines) - 1)
    if flags.sprt is not None and len(engines) != 2:
        raise UsageError(f"--sprt compares two engines, not {len(engines)}")
    games = _games(flags, len(round_pairings(len(engines), gauntlet)), notes)
    return Settings(
        rules=_rules(flags),
        engines=engines,
        games=games,
        openings=_openings(flags.openings),
        seed=whole_number("--seed", flags.seed, least=-(2**64), most=2**64),
        gauntlet=gauntlet,
        sprt=None if flags.sprt is None else _sprt(flags.sprt),
        timeouts=Timeouts(
            startup=number("--startup-ms", flags.startup_ms, least=1) / 1000,
            ready=number("--ping-ms", flags.ping_ms, least=1) / 1000,
            silence=number("--stall-ms", flags.stall_ms, least=1) / 1000,
        ),
        concurrency=None if flags.concurrency is None else whole_number("--concurrency", flags.concurrency, 1, 10_000),
        scheduler=flags.scheduler,
        out=None if flags.out is None else _path("--out", flags.out),
        log=_output_file("--log", flags.log),
        pgn=_output_file("--pgnout", flags.pgnout),
        event=flags.event,
        site=flags.site,
        report_interval=whole_number("--ratinginterval", flags.ratinginterval),
        notes=tuple(notes),
    )


def _parser() -> CommandParser:
    parser = CommandParser("henka match", DESCRIPTION, EXAMPLE)
    parser.usage = "henka match [--engine KEY=VALUE ...]... [--each KEY=VALUE ...] [flags]"

    def value(*names: str, shown: str, text: str, default: object = None) -> None:
        text += "" if default is None else " (default: %(default)s)"
        parser.add_argument(*names, metavar=shown, help=text, default=None if default is None else str(default))

    def words(name: str, text: str, shown: str = "KEY=VALUE") -> None:
        parser.add_argument(name, nargs="+", action="extend", metavar=shown, help=text)

    value("--variant", shown="GAME", text=", ".join(VARIANTS), default=DEFAULT_VARIANT)
    parser.add_argument("--engine", nargs="*", action="append", metavar="KEY=VALUE", help="an engine; give two or more")
    words("--each", "settings for every engine")
    value("--games", shown="N", text=f"games in all (default: {DEFAULT_GAMES_PER_PAIRING} a pairing); a cap for --sprt")
    value("--rounds", shown="N", text="rounds; --games then counts per round and pairing (default: 2)")
    value("--concurrency", shown="N", text="games at a time (default: 1, or one for each thread of a cluster)")
    value("--out", shown="DIR", text="keep the match in this folder; the same command resumes it")
    words("--sprt", "stop once decided: elo0=E elo1=E [alpha=0.05] [beta=0.05] [model=normalized|logistic]")
    words("--openings", "file=F [order=sequential|random] [start=N] [plies=N]; without file=, random ones")
    value("--seed", "--srand", shown="N", text="fixes random openings and order=random", default=0)
    value("--tournament", shown="KIND", text="round-robin or gauntlet", default="round-robin")
    value("--seeds", shown="N", text="how many leading engines run the gauntlet", default=1)
    lengths = ", ".join(f"{name} {get_variant(name).max_plies}" for name in VARIANTS)
    value("--max-plies", shown="N", text=f"draw at this length; 0 is no limit (default: {lengths})")
    value("--maxmoves", shown="N", text="the same in moves of both sides")
    words("--resign", "adjudicate a loss: movecount=N score=CP [twosided=true]")
    words("--draw", "adjudicate a draw: movenumber=N movecount=N score=CP")
    value("--timemargin", shown="MS", text="grace on the clock", default=100)
    value("--startup-ms", shown="MS", text="wait for usiok or uciok", default=round(Timeouts.startup * 1000))
    value("--ping-ms", "--ucinewgame-ms", shown="MS", text="wait for readyok", default=round(Timeouts.ready * 1000))
    value("--stall-ms", shown="MS", text="silence allowed without a clock", default=round(Timeouts.silence * 1000))
    words("--log", "append the timestamped dialogue with the engines to this file", "FILE")
    words("--pgnout", "also append the games to this file", "FILE")
    value("--event", shown="TEXT", text="the Event tag of the PGN", default=Settings.event)
    value("--site", shown="TEXT", text="the Site tag of the PGN", default=Settings.site)
    value("--ratinginterval", shown="N", text="in a pipe, print the score every N games", default=10)
    value("--scheduler", shown="ADDRESS", text="play on the Dask cluster with this scheduler")
    for flag in (*ALWAYS_ON, *WITHOUT_EFFECT):
        parser.add_argument(flag, dest=flag, nargs="*", help=argparse.SUPPRESS)
    parser.set_defaults(engine=[], each=[], openings=[])
    return parser


def _games(flags: argparse.Namespace, pairing_count: int, notes: list[str]) -> int | None:
    games = None if flags.games is None else whole_number("--games", flags.games, least=1)
    if flags.rounds is not None:
        games = whole_number("--rounds", flags.rounds, least=1) * (games or 2) * pairing_count
    if games is None:
        return None if flags.sprt else DEFAULT_GAMES_PER_PAIRING * pairing_count
    if games % 2:
        games += 1
        notes.append(f"games come in pairs, so {games} will be played")
    if games % (2 * pairing_count):
        notes.append(f"the pairings play equally often only if --games is a multiple of {2 * pairing_count}")
    return games


def _rules(flags: argparse.Namespace) -> Rules:
    variant = choice("--variant", flags.variant, VARIANTS)
    max_plies = get_variant(variant).max_plies
    if flags.max_plies is not None and flags.maxmoves is not None:
        raise UsageError("give --max-plies or --maxmoves, not both")
    if flags.max_plies is not None:
        max_plies = whole_number("--max-plies", flags.max_plies, most=MAX_GAME_PLIES)
    if flags.maxmoves is not None:
        max_plies = 2 * whole_number("--maxmoves", flags.maxmoves, most=MAX_GAME_PLIES // 2)
    return Rules(variant, max_plies, flags.resign and _resign(flags.resign), flags.draw and _draw(flags.draw))


def _resign(words: list[str]) -> ResignRule:
    given = read_settings("--resign", words, ("score",), ("movecount", "twosided"))
    return ResignRule(
        movecount=whole_number("--resign movecount=", given.get("movecount", "1"), least=1),
        score=whole_number("--resign score=", given["score"], least=1),
        twosided=choice("--resign twosided=", given.get("twosided", "false"), ("true", "false")) == "true",
    )


def _draw(words: list[str]) -> DrawRule:
    given = read_settings("--draw", words, ("score",), ("movenumber", "movecount"))
    return DrawRule(
        movenumber=whole_number("--draw movenumber=", given.get("movenumber", "0")),
        movecount=whole_number("--draw movecount=", given.get("movecount", "1"), least=1),
        score=whole_number("--draw score=", given["score"]),
    )


def _sprt(words: list[str]) -> Sprt:
    given = read_settings("--sprt", words, ("elo0", "elo1"), ("alpha", "beta", "model"))
    model = choice("--sprt model=", given.get("model", "normalized"), MODELS)
    elo0, elo1 = (number(f"--sprt {key}=", given[key], -LARGEST_SPRT_ELO, LARGEST_SPRT_ELO) for key in ("elo0", "elo1"))
    alpha, beta = (number(f"--sprt {key}=", given.get(key, "0.05"), 1e-9, 0.499) for key in ("alpha", "beta"))
    if elo0 >= elo1:
        raise UsageError(f"--sprt needs elo0 below elo1, not {elo0:g} and {elo1:g}")
    return Sprt(elo0, elo1, alpha, beta, model)


def _openings(words: list[str]) -> OpeningSettings:
    words = [word if "=" in word else f"file={word}" for word in words]
    given = read_settings("--openings", words, optional=("file", "order", "start", "plies", "format", "policy"))
    if given.get("format", "").lower() == "pgn":
        raise UsageError("--openings does not read PGN; give a position or a `startpos moves ...` on each line")
    return OpeningSettings(
        file=_path("--openings file=", given["file"]) if "file" in given else None,
        shuffled=choice("--openings order=", given.get("order", "sequential"), ("sequential", "random")) == "random",
        start=whole_number("--openings start=", given.get("start", "1"), least=1),
        plies=whole_number("--openings plies=", given["plies"], most=1000) if "plies" in given else None,
    )


def _output_file(flag: str, words: list[str] | None) -> Path | None:
    """Read `FILE` or `file=FILE`. Other runners' words about the layout may follow; ours is fixed."""
    if words is None:
        return None
    named = [word.removeprefix("file=") for word in words if word.startswith("file=")]
    if not named and re.fullmatch(r"[a-z]+=\w+", words[0]):
        raise UsageError(f"{flag} needs file=")
    return _path(flag, (named or words)[0])


def _path(flag: str, text: str) -> Path:
    if not text:
        raise UsageError(f"{flag} is empty")
    return Path(os.path.expanduser(text))
