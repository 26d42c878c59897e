"""The command line of `henka suite`."""

import argparse
import json
import sys
from collections import Counter
from dataclasses import replace

from henka.adapters.common.arguments import CommandParser, UsageError
from henka.adapters.common.progress import write_lines
from henka.adapters.common.record_paths import add_encoding_flag, expand
from henka.adapters.common.values import whole_number
from henka.adapters.entrants.entrant import Entrant, examine, remark
from henka.adapters.entrants.flags import (
    ENGINE_KEYS,
    add_engine_flags,
    files_first,
    names_a_limit,
    read_engine,
    read_timeouts,
)
from henka.adapters.match.settings import Timeouts
from henka.engine.variant import DEFAULT_VARIANT, VARIANTS

from .problems import Problem, read_suite
from .report import as_json, as_text
from .solver import ERROR, FAILED, PASSED, STATUSES, Attempt, Solver

DEFAULT_MOVETIME = 1000
_DESCRIPTION = f"""\
Run test positions, one on a line. The exit status is 1 if any fails.
  POSITION bm MOVE...;      the engine must play one of these
  POSITION am MOVE...;      it must play none of these
  POSITION dm N;            it must find a mate in N moves or fewer
  POSITION ;D1 30 ;D2 900   go perft must give these counts

{ENGINE_KEYS}"""


def _parser() -> CommandParser:
    parser = CommandParser("henka suite", _DESCRIPTION, "henka suite tactics.epd --nodes 100000 --allow 2")
    parser.add_argument("files", nargs="+", metavar="FILE", help="of EPD or perft lines; a folder, a pattern or -")
    add_encoding_flag(parser)
    parser.add_argument(
        "--variant",
        type=str.lower,
        choices=VARIANTS,
        default=DEFAULT_VARIANT,
        help="the game, where a position fits several (default: %(default)s)",
    )
    parser.add_argument("--movetime", metavar="MS", help=f"for each search (default: {DEFAULT_MOVETIME})")
    parser.add_argument("--nodes", metavar="N", help="for each search")
    parser.add_argument("--depth", metavar="N", help="for each search")
    parser.add_argument("--perft-depth", metavar="N", help="leave out the perft counts that are deeper")
    parser.add_argument("--allow", metavar="N", default="0", help="so many positions may fail")
    parser.add_argument("--json", action="store_true", help="print the results as one JSON object")
    add_engine_flags(parser, Timeouts.silence, "wait for a move that is due, or for perft's next line")
    return parser


def main(argv: list[str]) -> int:
    flags = _parser().parse_intermixed_args(files_first(argv))
    settings = read_engine(flags, limits=_limits(flags))
    timeouts = read_timeouts(flags)
    allowed = whole_number("--allow", flags.allow)
    files = expand(flags.files)
    suites = (read_suite(name, flags.variant, flags.encoding, lambda note: remark(f"note: {note}")) for name in files)
    problems = [problem for suite in suites for problem in suite]
    if flags.perft_depth is not None:
        problems = _up_to(whole_number("--perft-depth", flags.perft_depth, least=1), problems)

    def work(entrant: Entrant) -> int:
        solver = Solver(entrant)
        attempts: list[Attempt] = []
        for problem in problems:
            attempts.append(solver.attempt(problem))
            write_lines(sys.stderr if flags.json else sys.stdout, [as_text(attempts[-1], len(files) > 1)])
        tally = Counter(attempt.status for attempt in attempts)
        if flags.json:
            about = {"version": 1, "engine": solver.id_name or settings.name, "limit": str(settings.limit)}
            counts = {"total": len(attempts), **{status: tally[status] for status in STATUSES}, "allowed": allowed}
            summary = json.dumps({**about, **counts, "positions": list(map(as_json, attempts))})
        else:
            summary = f"passed {tally[PASSED]} of {len(attempts)}, failed {tally[FAILED]}"
            summary += f" ({allowed} allowed)" * bool(allowed) + f", error {tally[ERROR]}" * bool(tally[ERROR])
        write_lines(sys.stdout, [summary])
        return int(tally[FAILED] > allowed or tally[ERROR] > 0)

    return examine("suite", settings, timeouts, work)


def _limits(flags: argparse.Namespace) -> list[str]:
    """Return the flags' limits as an engine's settings."""
    words = [
        f"{key}={whole_number(f'--{key}', text, least=1)}"
        for key, text in (("nodes", flags.nodes), ("depth", flags.depth))
        if text is not None
    ]
    if flags.movetime is not None:
        return [*words, f"st={whole_number('--movetime', flags.movetime, 1, 10**9) / 1000}"]
    return words if words or names_a_limit(flags) else [f"st={DEFAULT_MOVETIME / 1000}"]


def _up_to(depth: int, problems: list[Problem]) -> list[Problem]:
    cut = [replace(each, counts={key: each.counts[key] for key in each.counts if key <= depth}) for each in problems]
    kept = [problem for problem in cut if problem.needs_search or problem.counts]
    if not kept:
        raise UsageError(f"--perft-depth {depth} leaves nothing to test")
    if len(kept) < len(problems):
        remark(f"note: --perft-depth {depth} leaves out {len(problems) - len(kept)} of {len(problems)} positions")
    return kept
