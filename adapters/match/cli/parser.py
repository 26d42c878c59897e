"""The flags of `henka match`, and those of fastchess and cutechess that it knows."""

import argparse

from henka.adapters.common.arguments import CommandParser
from henka.adapters.common.record_paths import add_encoding_flag
from henka.adapters.match.settings import Settings, Timeouts
from henka.engine import VARIANTS
from henka.engine.variant import DEFAULT_ENTERING_KING_RULE, DEFAULT_VARIANT, ENTERING_KING_RULES, get_variant

from .engine_flags import DEFAULT_TIME_CONTROL

DEFAULT_GAMES_PER_PAIRING = 10
SPRT_HELP = "elo0=E elo1=E [alpha=0.05] [beta=0.05] [model=normalized|logistic]"
# Other runners' flags for what always happens here, for what changes no result, and for what cannot be done.
ALWAYS_ON = ("--repeat", "--recover", "--report", "--autosaveinterval", "--force-concurrency")
WITHOUT_EFFECT = (
    *("--output", "--scoreinterval", "--outcomeinterval", "--resultformat", "--use-affinity", "--wait", "--debug"),
    *("--reverse", "--testEnv", "--show-latency", "--crc32", "--check-mate-pvs"),
)
UNSUPPORTED = {
    "--config": "--out DIR keeps a match, and resumes it",
    "--noswap": "every opening is played with both colours",
    "--quick": "name the engines with --engine",
    "--compliance": "`henka check` tests an engine",
    "--bookmode": "an engine's book is an option of its own",
    **dict.fromkeys(("--tb", "--tbpieces", "--tbignore50", "--tbadjudicate"), "no tablebase adjudicates a game"),
}

DESCRIPTION = f"""\
Referee games between engines, and tell which is stronger.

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


def match_parser() -> CommandParser:
    parser = CommandParser("henka match", DESCRIPTION, EXAMPLE)
    parser.usage = "henka match [--engine KEY=VALUE ...]... [--each KEY=VALUE ...] [flags]"

    def value(*names: str, shown: str, text: str, default: object = None) -> None:
        text += "" if default is None else " (default: %(default)s)"
        parser.add_argument(*names, metavar=shown, help=text, default=None if default is None else str(default))

    def words(name: str, text: str, shown: str = "KEY=VALUE") -> None:
        parser.add_argument(name, nargs="*" if name.endswith("out") else "+", action="extend", metavar=shown, help=text)

    value("--variant", shown="GAME", text=", ".join(VARIANTS), default=DEFAULT_VARIANT)
    parser.add_argument("--engine", nargs="*", action="append", metavar="KEY=VALUE", help="an engine; give two or more")
    words("--each", "settings for every engine")
    value("--games", shown="N", text=f"games in all (default: {DEFAULT_GAMES_PER_PAIRING} a pairing); a cap for --sprt")
    value("--rounds", shown="N", text="rounds; --games then counts per round and pairing (default: 2)")
    value(
        "--concurrency",
        shown="N",
        text="games at a time, or 0 for one a core (default: 1, or one for each thread of a cluster)",
    )
    value("--out", shown="DIR", text="keep the match in this folder; the same command, or this flag alone, resumes it")
    words("--sprt", f"stop once decided: {SPRT_HELP}")
    parser.add_argument("--no-sprt", action="store_true", help="with --out alone, drop the folder's SPRT")
    words(
        "--openings",
        "file=RECORDS [order=sequential|random] [start=N] [plies=N]; or random ones: [plies=N] [position=P]",
    )
    add_encoding_flag(parser)
    parser.add_argument("--allow-repeats", action="store_true", help="play on when the games only repeat")
    value("--seed", "--srand", shown="N", text="fixes random openings and order=random", default=0)
    value("--tournament", shown="KIND", text="round-robin or gauntlet", default="round-robin")
    value("--seeds", shown="N", text="how many leading engines run the gauntlet", default=1)
    lengths = ", ".join(f"{name} {get_variant(name).max_plies}" for name in VARIANTS)
    value("--max-plies", shown="N", text=f"draw at this length; 0 is no limit (default: {lengths})")
    value("--maxmoves", shown="N", text="the same in moves of both sides after the opening")
    value("--entering-king", shown="RULE", text=", ".join(ENTERING_KING_RULES), default=DEFAULT_ENTERING_KING_RULE)
    words("--resign", "adjudicate a loss: [movecount=1] [score=0] [twosided=false]")
    words("--draw", "adjudicate a draw: [movenumber=0] [movecount=1] [score=0]")
    strict = "stop if an engine refuses an option (default: in a new match)"
    parser.add_argument("--strict", action=argparse.BooleanOptionalAction, help=strict)
    parser.add_argument("--json", action="store_true", help="print the summary as JSON, and the report on stderr")
    value("--timemargin", shown="MS", text="grace on the clock", default=100)
    value("--startup-ms", shown="MS", text="wait for usiok or uciok", default=round(Timeouts.startup * 1000))
    value("--ping-ms", "--ucinewgame-ms", shown="MS", text="wait for readyok", default=round(Timeouts.ready * 1000))
    value("--stall-ms", shown="MS", text="silence allowed without a clock", default=round(Timeouts.silence * 1000))
    words("--log", "append the timestamped dialogue with the engines to this file", "FILE")
    words("--pgnout", "also append the games to this file; with append=false a new match empties it", "FILE")
    words("--epdout", "likewise each game's last position", "FILE")
    value("--event", shown="TEXT", text="the Event tag of the PGN", default=Settings.event)
    value("--site", shown="TEXT", text="the Site tag of the PGN", default=Settings.site)
    value("--ratinginterval", shown="N", text="in a pipe, print the score every N games", default=10)
    value("--scheduler", shown="ADDRESS", text="play on the Dask cluster with this scheduler")
    for flag in (*ALWAYS_ON, *WITHOUT_EFFECT, *UNSUPPORTED):
        parser.add_argument(flag, dest=flag, nargs="*", help=argparse.SUPPRESS)
    parser.set_defaults(engine=[], each=[], openings=[])
    return parser
