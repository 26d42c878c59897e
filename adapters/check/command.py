"""The command line of `henka check`."""

import json
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator

from henka.adapters.common.arguments import CommandParser, UsageError
from henka.adapters.common.progress import write_lines
from henka.adapters.common.text import printable
from henka.adapters.common.values import choice, number
from henka.adapters.engines.dialects import DIALECTS
from henka.adapters.entrants.entrant import Entrant, examine, remark
from henka.adapters.entrants.flags import ENGINE_KEYS, add_engine_flags, names_a_limit, read_engine, read_timeouts
from henka.engine.variant import VARIANTS, get_variant

from .checks import CHECKS
from .findings import FAILED, STATUSES, Result
from .runner import Runner

_NAMES = [check.name for check in CHECKS]
_DESCRIPTION = f"""\
Test an engine's handshake, moves, perft, clocks and races against our rules.
A failure is shown with its dialogue, and makes the exit status 1.

{ENGINE_KEYS}

checks:
{textwrap.fill(" ".join(_NAMES), 90, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)}"""


def _parser() -> CommandParser:
    parser = CommandParser(
        "henka check", _DESCRIPTION, "henka check --engine cmd=./my-engine proto=uci --variant bario"
    )
    parser.add_argument("--variant", type=str.lower, choices=VARIANTS, help="the game (default: each that it offers)")
    add_engine_flags(parser, 5.0, "wait for any other answer that is due")
    parser.add_argument("--only", nargs="+", action="extend", default=[], metavar="CHECK", help="run just these")
    parser.add_argument("--movetime", metavar="MS", default="500", help="the time on the clocks (default: %(default)s)")
    parser.add_argument("--timemargin", metavar="MS", default="100", help="grace on the clocks (default: %(default)s)")
    parser.add_argument("--json", action="store_true", help="print the results as one JSON object")
    return parser


def main(argv: list[str]) -> int:
    flags = _parser().parse_args(argv)
    settings = read_engine(flags, flags.timemargin)
    movetime = number("--movetime", flags.movetime, least=10, most=60_000) / 1000
    only = {choice("--only", name, _NAMES) for words in flags.only for name in words.split(",")}
    dialect = DIALECTS[settings.protocol]
    for check in CHECKS:
        if check.name in only and not check.applies(dialect):
            fitting = " or ".join(f"proto={name}" for name, other in DIALECTS.items() if check.applies(other))
            raise UsageError(f"--only {check.name} needs {fitting}")
    if names_a_limit(flags):
        remark("note: an engine's limit has no effect here; --movetime sets the clocks")

    def work(entrant: Entrant) -> int:
        runner = Runner(entrant, movetime, only)
        results: list[Result] = []
        for result in runner.results(flags.variant):
            lines = list(_lines(result))
            if not results or results[-1].variant != result.variant:
                title = [get_variant(result.variant).title] if result.variant else []
                lines.insert(0, printable(", ".join([runner.id_name or settings.name, dialect.title, *title])))
            write_lines(sys.stderr if flags.json else sys.stdout, lines)
            results.append(result)
        tally = Counter(result.status for result in results)
        if flags.json:
            counts = {status: tally[status] for status in STATUSES}
            about = {"version": 1, "engine": runner.id_name or settings.name, "protocol": settings.protocol}
            summary = json.dumps(about | counts | {"checks": [result._asdict() for result in results]})
        else:
            summary = ", ".join(f"{status} {tally[status]}" for status in STATUSES if tally[status] or status == FAILED)
        write_lines(sys.stdout, [summary])
        return int(tally[FAILED] > 0)

    return examine("check", settings, read_timeouts(flags), work)


def _lines(result: Result) -> Iterator[str]:
    status = result.status.upper() if result.status == FAILED else result.status
    yield f"  {status:8} {result.check:12} {result.detail}".rstrip()
    yield from (f"{'':10}{line}" for line in result.dialogue)
