"""`henka report`."""

import argparse
import gc
import json
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from henka.adapters.common.arguments import CommandParser, UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.common.output import STDIN
from henka.adapters.common.progress import progress_display, write_lines
from henka.adapters.common.record_paths import add_encoding_flag, expand
from henka.adapters.common.text import printable
from henka.adapters.common.values import whole_number
from henka.adapters.match.cli.flags import read_sprt
from henka.adapters.match.cli.parser import SPRT_HELP
from henka.adapters.match.output.report import final_report
from henka.adapters.match.output.summary import summary_of, warnings
from henka.adapters.match.settings import FORMAT
from henka.adapters.match.stats.sprt import Sprt
from henka.adapters.match.stats.standings import Standings
from henka.adapters.match.storage.latest_run import LatestRun
from henka.adapters.match.storage.manifest import MANIFEST
from henka.adapters.match.storage.reader import GAMES
from henka.engine import VARIANTS

from .folders import read_folder
from .lines import PLIES_WITHOUT_OPENING, OpeningLines
from .merging import Merged, common_engines, merge
from .pgn_files import read_pgn
from .source import LineOf, Source

DESCRIPTION = """\
Report on match folders or PGN files without playing. A match may be running, and the PGN may be
another manager's. Several count as one, if they have the same engines, limits and rules."""
EXAMPLE = "henka report runs/monday runs/tuesday --sprt elo0=0 elo1=10 --openings 10"


def main(argv: list[str]) -> int:
    flags = _parser().parse_args(argv)
    # Paths that follow the words of `--sprt` are taken for more of them.
    words = flags.sprt or []
    settings = list(takewhile(re.compile(r"\w+=").match, words))
    if not (paths := flags.paths + words[len(settings) :]):
        raise UsageError("name a match's folder or a PGN file")
    sprt = read_sprt(settings) if words else None
    plies = None if flags.plies is None else whole_number("--plies", flags.plies, least=1)
    if plies and flags.openings is None:
        raise UsageError("--plies is the length of the lines of --openings")
    lines = OpeningLines(0 if flags.openings is None else whole_number("--openings", flags.openings, least=1), plies)
    gc.disable()  # it would look through all the games again and again, and nothing here is a cycle
    try:
        sources = [_read(name, flags.encoding, lines.line_of) for name in expand(paths, (".pgn",))]
        _report(sources, flags, sprt, lines)
    except CommandError as error:
        write_lines(sys.stderr, [f"henka report: {error}"])
        return 1
    finally:
        gc.enable()
    return 0


def _parser() -> CommandParser:
    parser = CommandParser("henka report", DESCRIPTION, EXAMPLE)
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a match's folder or a PGN file; - is stdin")
    parser.add_argument("--sprt", nargs="+", metavar="KEY=VALUE", help=f"judge anew: {SPRT_HELP}")
    parser.add_argument(
        "--for", dest="leader", metavar="NAME", help="the engine whose side is told (default: the first)"
    )
    parser.add_argument("--openings", metavar="N", help="list the N commonest lines with their scores")
    length = f"the length of those lines (default: the opening's, or {PLIES_WITHOUT_OPENING} without one)"
    parser.add_argument("--plies", metavar="N", help=length)
    parser.add_argument("--json", action="store_true", help="print the summary as JSON, and the report on stderr")
    parser.add_argument("--variant", choices=VARIANTS, help=argparse.SUPPRESS)  # a launcher passes it; games say theirs
    add_encoding_flag(parser)
    return parser


def _read(name: str, encoding: str | None, line_of: LineOf) -> Source:
    path = Path(name).parent if Path(name).name in (GAMES, MANIFEST) else Path(name)
    with progress_display(f"Reading {printable(name)}") as progress:
        if name != STDIN and path.is_dir():
            return read_folder(path, line_of, progress)
        return read_pgn(name, encoding, line_of, progress)


def _report(sources: list[Source], flags: argparse.Namespace, sprt: Sprt | None, lines: OpeningLines) -> None:
    names = common_engines(sources)
    if not names:
        raise UsageError(f"{sources[0].name} holds no finished game")
    if flags.leader is not None and flags.leader not in names:
        raise UsageError(f"--for must be one of {', '.join(map(repr, names))}, not {flags.leader!r}")
    if sprt and len(names) != 2:
        raise UsageError(f"--sprt compares two engines, not {len(names)}")
    names.sort(key=lambda name: name != flags.leader)
    run, merged = _one_run(sources, names[0]), merge(sources)
    standings = _tally(Standings(names, sprt or run.sprt), merged, lines)
    status = min((source.status for source in sources), key=("running", "stopped", "finished").index)
    notes = [
        printable(f"Note: {note}") for note in _notes(sources, merged, is_judged_anew=sprt not in (None, run.sprt))
    ]
    report = [*warnings(standings, run), *notes, *final_report(standings), *lines.report()]
    write_lines(sys.stderr if flags.json else sys.stdout, report)
    if flags.json:
        variant = next(source.facts["the variant"] for source in sources if source.facts)
        identities = [identity for source in sources for identity in source.identities]
        summary = {"format": FORMAT, "status": status, "variant": variant} | summary_of(standings, run, identities)
        summary |= {"openings": lines.figures()} if flags.openings else {}
        write_lines(sys.stdout, [json.dumps(summary, allow_nan=False)])


def _one_run(sources: Sequence[Source], leader: str) -> LatestRun:
    """An SPRT carries over if every folder had it, and had it of the same engine."""
    runs = [source.run for source in sources if source.run]
    tests = {source.run.sprt if source.engines[0] == leader else None for source in sources if source.run}
    refusals = {name: refused for run in runs for name, refused in run.refusals.items() if refused}
    if len(sources) == 1 and runs and runs[0].sprt in tests:
        return runs[0]
    return LatestRun(None, tests.pop() if len(tests) == 1 else None, refusals=refusals)


def _tally(standings: Standings, merged: Merged, lines: OpeningLines) -> Standings:
    for pair in merged.pairs:
        for game in pair:
            standings.count_game(game.counted)
        is_new = standings.count_pair(pair[0].counted, pair[1].counted)
        for game in pair:
            lines.add(game, is_repeat=not is_new)
    for game in merged.singles:
        standings.count_game(game.counted)
        lines.add(game)
    return standings


def _notes(sources: Sequence[Source], merged: Merged, is_judged_anew: bool) -> Iterator[str]:
    for source in sources:
        if source.status == "running":
            yield f"{source.name} is still running"
        if source.unfinished:
            yield f"unfinished games of {source.name}, left out: {source.unfinished}"
        if len(sources) > 1 and source.run and source.run.sprt_changes:
            yield f"the SPRT of {source.name} was changed on the way"
    if merged.copies:
        yield f"copies of games that are counted already, left out: {merged.copies}"
    if merged.mixes_openings:
        yield "the openings were not played with both colours, so games are paired in their order"
    if merged.singles:
        yield f"games without a partner that has the colours swapped, left out of Elo: {len(merged.singles)}"
    if is_judged_anew:
        yield "this SPRT is judged anew. Its error rates hold only for a test that was fixed beforehand"
