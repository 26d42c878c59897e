"""The command line of `henka match`, which also reads lines written for fastchess and cutechess."""

import argparse
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from henka.adapters.common.arguments import CommandParser, UsageError
from henka.adapters.common.values import choice, number, read_settings, whole_number
from henka.adapters.match.settings import (
    DrawRule,
    EngineSettings,
    OpeningSettings,
    OutputFile,
    ResignRule,
    Rules,
    Settings,
    Timeouts,
)
from henka.adapters.match.stats.sprt import MODELS, Sprt
from henka.adapters.match.tournament.schedule import round_pairings
from henka.engine import VARIANTS
from henka.engine.facade import MAX_GAME_PLIES
from henka.engine.variant import DEFAULT_ENTERING_KING_RULE, DEFAULT_VARIANT, ENTERING_KING_RULES, get_variant
from henka.protocol.options import option_key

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
  name=NAME  dir=FOLDER  args=ARGUMENTS  proto=usi|uci|ugi|xboard  option.NAME=VALUE
  timemargin=MS  restart=on  ponder=on
and a limit (default: tc={DEFAULT_TIME_CONTROL}):
  tc=[MOVES/]SECONDS[+INC]  byoyomi=SECONDS  st=SECONDS  depth=N  nodes=N

Flags may be written with one dash, as for fastchess and cutechess."""
EXAMPLE = """\
henka match --variant bario --engine name=new --engine name=old git=HEAD~1 \\
      --each tc=10+0.1 option.Hash=16 --concurrency 2 --sprt elo0=0 elo1=20 --out runs/new"""


def read_command_line(argv: list[str]) -> Settings:
    flags = _parser().parse_args([f"-{word}" if re.fullmatch(r"-[a-z][a-z-]+(=.*)?", word) else word for word in argv])
    engines = read_engines(flags.engine, flags.each, flags.timemargin)
    notes = [*_idle_flags(flags), *_idle_ponder_options(engines)]
    gauntlet = 0
    if choice("--tournament", flags.tournament, ("round-robin", "roundrobin", "gauntlet")) == "gauntlet":
        gauntlet = whole_number("--seeds", flags.seeds, least=1, most=len(engines) - 1)
    elif flags.seeds != "1":
        notes.append("--seeds has no effect without --tournament gauntlet")
    if flags.sprt is not None and len(engines) != 2:
        raise UsageError(f"--sprt compares two engines, not {len(engines)}")
    games = _games(flags, len(round_pairings(len(engines), gauntlet)), notes)
    return Settings(
        rules=_rules(flags),
        engines=engines,
        games=games,
        openings=_openings(flags.openings, notes),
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
        log=_output_file("--log", flags.log, notes),
        pgn=_output_file("--pgnout", flags.pgnout, notes),
        event=flags.event,
        site=flags.site,
        report_interval=whole_number("--ratinginterval", flags.ratinginterval),
        prints_json=flags.json,
        is_strict=flags.strict,
        notes=tuple(notes),
    )


def _idle_flags(flags: argparse.Namespace) -> Iterator[str]:
    given = vars(flags)
    yield from (f"{flag} has no effect here" for flag in WITHOUT_EFFECT if given[flag] is not None)
    if given["--repeat"] not in (None, [], ["2"]):
        yield f"--repeat {' '.join(given['--repeat'])} has no effect here: every opening is played twice"
    if given["--report"] not in (None, [], ["penta=true"]):
        yield f"--report {' '.join(given['--report'])} has no effect here: the statistics always count pairs"


def _idle_ponder_options(engines: Sequence[EngineSettings]) -> Iterator[str]:
    for engine in engines:
        for name, value in engine.options:
            if option_key(name) == "ponder" and (value.lower() in ("true", "1")) != engine.ponders:
                effect = "may keep it from pondering" if engine.ponders else "does not make it ponder; ponder=on does"
                yield f"option.{name}={value} of engine {engine.name!r} {effect}"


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
    words("--openings", "file=RECORDS [order=sequential|random] [start=N] [plies=N]; without file=, random ones")
    value("--seed", "--srand", shown="N", text="fixes random openings and order=random", default=0)
    value("--tournament", shown="KIND", text="round-robin or gauntlet", default="round-robin")
    value("--seeds", shown="N", text="how many leading engines run the gauntlet", default=1)
    lengths = ", ".join(f"{name} {get_variant(name).max_plies}" for name in VARIANTS)
    value("--max-plies", shown="N", text=f"draw at this length; 0 is no limit (default: {lengths})")
    value("--maxmoves", shown="N", text="the same in moves of both sides")
    value("--entering-king", shown="RULE", text=", ".join(ENTERING_KING_RULES), default=DEFAULT_ENTERING_KING_RULE)
    words("--resign", "adjudicate a loss: [movecount=1] [score=0] [twosided=true]")
    words("--draw", "adjudicate a draw: [movenumber=0] [movecount=1] [score=0]")
    parser.add_argument("--strict", action="store_true", help="stop the match if an engine refuses an option")
    parser.add_argument("--json", action="store_true", help="print the summary as JSON, and the report on stderr")
    value("--timemargin", shown="MS", text="grace on the clock", default=100)
    value("--startup-ms", shown="MS", text="wait for usiok or uciok", default=round(Timeouts.startup * 1000))
    value("--ping-ms", "--ucinewgame-ms", shown="MS", text="wait for readyok", default=round(Timeouts.ready * 1000))
    value("--stall-ms", shown="MS", text="silence allowed without a clock", default=round(Timeouts.silence * 1000))
    words("--log", "append the timestamped dialogue with the engines to this file", "FILE")
    words("--pgnout", "also append the games to this file; with append=false a new match empties it", "FILE")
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
    spellings = {rule.lower(): rule for rule in ENTERING_KING_RULES}
    if not (rule := spellings.get(flags.entering_king.lower())):
        known = ", ".join(ENTERING_KING_RULES)
        raise UsageError(f"--entering-king must be one of {known}, not {flags.entering_king!r}")
    return Rules(variant, max_plies, flags.resign and _resign(flags.resign), flags.draw and _draw(flags.draw), rule)


def _resign(words: list[str]) -> ResignRule:
    given = read_settings("--resign", words, optional=("movecount", "score", "twosided"))
    return ResignRule(
        movecount=whole_number("--resign movecount=", given.get("movecount", "1"), least=1),
        score=whole_number("--resign score=", given.get("score", "0")),
        twosided=choice("--resign twosided=", given.get("twosided", "false"), ("true", "false")) == "true",
    )


def _draw(words: list[str]) -> DrawRule:
    given = read_settings("--draw", words, optional=("movenumber", "movecount", "score"))
    return DrawRule(
        movenumber=whole_number("--draw movenumber=", given.get("movenumber", "0")),
        movecount=whole_number("--draw movecount=", given.get("movecount", "1"), least=1),
        score=whole_number("--draw score=", given.get("score", "0")),
    )


def _sprt(words: list[str]) -> Sprt:
    given = read_settings("--sprt", words, ("elo0", "elo1"), ("alpha", "beta", "model"))
    model = choice("--sprt model=", given.get("model", "normalized"), MODELS)
    elo0, elo1 = (number(f"--sprt {key}=", given[key], -LARGEST_SPRT_ELO, LARGEST_SPRT_ELO) for key in ("elo0", "elo1"))
    alpha, beta = (number(f"--sprt {key}=", given.get(key, "0.05"), 1e-9, 0.499) for key in ("alpha", "beta"))
    if elo0 >= elo1:
        raise UsageError(f"--sprt needs elo0 below elo1, not {elo0:g} and {elo1:g}")
    return Sprt(elo0, elo1, alpha, beta, model)


def _openings(words: list[str], notes: list[str]) -> OpeningSettings:
    words = [word if "=" in word else f"file={word}" for word in words]
    given = read_settings("--openings", words, optional=("file", "order", "start", "plies", "format", "policy"))
    if given.get("policy", "round").lower() != "round":
        notes.append(f"--openings policy={given['policy']} has no effect here: each round has one opening")
    if "file" not in given:
        notes += [f"--openings {key}= has no effect without file=" for key in ("order", "start") if key in given]
    return OpeningSettings(
        file=_path("--openings file=", given["file"]) if "file" in given else None,
        shuffled=choice("--openings order=", given.get("order", "sequential"), ("sequential", "random")) == "random",
        start=whole_number("--openings start=", given.get("start", "1"), least=1),
        plies=whole_number("--openings plies=", given["plies"], most=1000) if "plies" in given else None,
    )


def _output_file(flag: str, words: list[str] | None, notes: list[str]) -> OutputFile | None:
    """Read `FILE` or `file=FILE`. Other runners' words about the layout may follow; ours is fixed."""
    if words is None:
        return None
    named = next((word for word in words if word.startswith("file=")), words[0])
    if not named.startswith("file=") and re.fullmatch(r"[a-z]+=\w+", named):
        raise UsageError(f"{flag} needs file=")
    appends = True
    for word in words:
        if word.startswith("append="):
            appends = choice(f"{flag} append=", word.removeprefix("append="), ("true", "false")) == "true"
        elif word not in (named, "notation=uci", "engine=true"):
            notes.append(f"{flag} {word} has no effect here")
    return OutputFile(_path(flag, named.removeprefix("file=")), appends)


def _path(flag: str, text: str) -> Path:
    if not text:
        raise UsageError(f"{flag} is empty")
    return Path(os.path.expanduser(text))
