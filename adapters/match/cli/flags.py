"""The command line of `henka match`, which also reads lines written for fastchess and cutechess."""

import argparse
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.values import choice, named_path, number, read_settings, whole_number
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
from henka.adapters.match.storage.manifest import MANIFEST
from henka.adapters.match.tournament.schedule import round_pairings
from henka.engine import VARIANTS, Board
from henka.engine.books.openings import OpeningsError, starting_board
from henka.engine.facade import MAX_GAME_PLIES
from henka.engine.system import usable_cores
from henka.engine.variant import ENTERING_KING_RULES, get_variant
from henka.protocol.options import option_key

from .engine_flags import read_engines, refuse_conflicts
from .parser import DEFAULT_GAMES_PER_PAIRING, UNSUPPORTED, WITHOUT_EFFECT, match_parser
from .recall import recall

LARGEST_SPRT_ELO = 1000


def read_command_line(argv: list[str]) -> Settings:
    """With `--out` and no word about the engines, a match in that folder supplies every flag that is left out."""
    words = [f"-{word}" if re.fullmatch(r"-[a-z][a-zA-Z\d-]+(=.*)?", word) else word for word in argv]
    flags = match_parser().parse_args(words)
    for flag, instead in UNSUPPORTED.items():
        if vars(flags)[flag] is not None:
            raise UsageError(f"{flag} is not supported: {instead}")
    out = None if flags.out is None else named_path("--out", flags.out)
    given = {word.partition("=")[0] for word in words}
    if out and not (flags.engine or flags.each) and (recalled := recall(out, given)):
        engines = recalled.engines
        if "--timemargin" in given:
            margin = number("--timemargin", flags.timemargin) / 1000
            engines = tuple(replace(engine, limit=replace(engine.limit, margin=margin)) for engine in engines)
        settings = _settings(match_parser().parse_args([*recalled.words, *words]), engines, out)
        return replace(settings, directory=recalled.directory)
    # A match that has begun is held to its own settings anyway.
    if any(word.partition("=")[0] == "-each" for word in argv) and not (out and (out / MANIFEST).exists()):
        refuse_conflicts(flags.engine, flags.each)
    return _settings(flags, read_engines(flags.engine, flags.each, flags.timemargin), out)


def _settings(flags: argparse.Namespace, engines: tuple[EngineSettings, ...], out: Path | None) -> Settings:
    notes = [*_idle_flags(flags), *_idle_ponder_options(engines)]
    gauntlet = 0
    if choice("--tournament", flags.tournament, ("round-robin", "roundrobin", "gauntlet")) == "gauntlet":
        gauntlet = whole_number("--seeds", flags.seeds, least=1, most=len(engines) - 1)
    elif flags.seeds != "1":
        notes.append("--seeds has no effect without --tournament gauntlet")
    if flags.sprt is not None and len(engines) != 2:
        raise UsageError(f"--sprt compares two engines, not {len(engines)}")
    if flags.sprt is not None and flags.no_sprt:
        raise UsageError("give --sprt or --no-sprt, not both")
    variant = choice("--variant", flags.variant, VARIANTS)
    openings = replace(_openings(flags.openings, variant, notes), encoding=flags.encoding)
    games = _games(flags, len(round_pairings(len(engines), gauntlet)), notes)
    return Settings(
        rules=_rules(flags, variant, openings),
        engines=engines,
        games=games,
        openings=openings,
        seed=whole_number("--seed", flags.seed, least=-(2**64), most=2**64),
        gauntlet=gauntlet,
        sprt=None if flags.sprt is None else read_sprt(flags.sprt),
        timeouts=Timeouts(
            startup=number("--startup-ms", flags.startup_ms, least=1) / 1000,
            ready=number("--ping-ms", flags.ping_ms, least=1) / 1000,
            silence=number("--stall-ms", flags.stall_ms, least=1) / 1000,
        ),
        concurrency=_concurrency(flags),
        scheduler=flags.scheduler,
        out=out,
        log=_output_file("--log", flags.log, notes),
        pgn=_output_file("--pgnout", flags.pgnout, notes),
        epd=_output_file("--epdout", flags.epdout, notes),
        event=flags.event,
        site=flags.site,
        report_interval=whole_number("--ratinginterval", flags.ratinginterval),
        prints_json=flags.json,
        is_strict=flags.strict,
        allows_repeats=flags.allow_repeats,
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


def _concurrency(flags: argparse.Namespace) -> int | None:
    if flags.concurrency is None:
        return None
    every_core = None if flags.scheduler else usable_cores()
    return whole_number("--concurrency", flags.concurrency, most=10_000) or every_core


def _rules(flags: argparse.Namespace, variant: str, openings: OpeningSettings) -> Rules:
    max_plies = get_variant(variant).max_plies
    if flags.max_plies is not None and flags.maxmoves is not None:
        raise UsageError("give --max-plies or --maxmoves, not both")
    if flags.max_plies is not None:
        max_plies = whole_number("--max-plies", flags.max_plies, most=MAX_GAME_PLIES)
    if flags.maxmoves is not None:
        max_plies = 2 * whole_number("--maxmoves", flags.maxmoves, most=MAX_GAME_PLIES // 2)
    leaves_no_move = not openings.file and max_plies <= openings.random_plies(variant)
    counts_opening = not max_plies or not (flags.maxmoves or leaves_no_move)
    spellings = {rule.lower(): rule for rule in ENTERING_KING_RULES}
    if not (rule := spellings.get(flags.entering_king.lower())):
        known = ", ".join(ENTERING_KING_RULES)
        raise UsageError(f"--entering-king must be one of {known}, not {flags.entering_king!r}")
    resign, draw = flags.resign and _resign(flags.resign), flags.draw and _draw(flags.draw)
    return Rules(variant, max_plies, resign, draw, rule, counts_opening=counts_opening)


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


def read_sprt(words: list[str]) -> Sprt:
    given = read_settings("--sprt", words, ("elo0", "elo1"), ("alpha", "beta", "model"))
    model = choice("--sprt model=", given.get("model", "normalized"), MODELS)
    elo0, elo1 = (number(f"--sprt {key}=", given[key], -LARGEST_SPRT_ELO, LARGEST_SPRT_ELO) for key in ("elo0", "elo1"))
    alpha, beta = (number(f"--sprt {key}=", given.get(key, "0.05"), 1e-9, 0.499) for key in ("alpha", "beta"))
    if elo0 >= elo1:
        raise UsageError(f"--sprt needs elo0 below elo1, not {elo0:g} and {elo1:g}")
    return Sprt(elo0, elo1, alpha, beta, model)


def _openings(words: list[str], variant: str, notes: list[str]) -> OpeningSettings:
    words = [word if "=" in word else f"file={word}" for word in words]
    keys = ("file", "order", "start", "plies", "position", "format", "policy")
    given = read_settings("--openings", words, optional=keys)
    if "file" in given and "position" in given:
        raise UsageError("--openings takes file= or position=, not both")
    if given.get("policy", "round").lower() != "round":
        notes.append(f"--openings policy={given['policy']} has no effect here: each round has one opening")
    if "file" not in given:
        notes += [f"--openings {key}= has no effect without file=" for key in ("order", "start") if key in given]
    return OpeningSettings(
        file=named_path("--openings file=", given["file"]) if "file" in given else None,
        shuffled=choice("--openings order=", given.get("order", "sequential"), ("sequential", "random")) == "random",
        start=whole_number("--openings start=", given.get("start", "1"), least=1),
        plies=whole_number("--openings plies=", given["plies"], most=1000) if "plies" in given else None,
        position=_position(variant, given["position"]) if "position" in given else None,
    )


def _position(variant: str, text: str) -> str | None:
    try:
        position = starting_board(variant, text).sfen()
    except OpeningsError as error:
        raise UsageError(f"--openings position=: {error}") from None
    return None if position == Board(variant).sfen() else position


def _output_file(flag: str, words: list[str] | None, notes: list[str]) -> OutputFile | None:
    """Read `FILE` or `file=FILE`. Other runners' words about the layout may follow; ours is fixed."""
    if words is None:
        return None
    named = next((word for word in words if word.startswith("file=")), words[0] if words else None)
    if named is None or re.fullmatch(r"(?!file=)[a-z_]+=\w+", named):
        if flag == "--log":
            raise UsageError(f"{flag} needs file=")
        named = f"henka-{datetime.now():%Y%m%d-%H%M%S}.{flag.removeprefix('--').removesuffix('out')}"
        notes.append(f"{flag} names no file, so it writes {named}")
    appends = True
    for word in words:
        if word.startswith("append="):
            appends = choice(f"{flag} append=", word.removeprefix("append="), ("true", "false")) == "true"
        elif word not in (named, "notation=uci", "engine=true"):
            notes.append(f"{flag} {word} has no effect here")
    return OutputFile(named_path(flag, named.removeprefix("file=")), appends)
