"""Games as PGN. Moves are spelled as in UCI, because PGN readers take USI's `7g7f` and `P*5e` for other tokens."""

import functools
import re
from collections.abc import Mapping
from itertools import zip_longest
from pathlib import Path

from henka.adapters.common.text import printable
from henka.adapters.engines.scores import format_score
from henka.adapters.match.game.clock import Limit
from henka.adapters.match.game.record import GameRecord
from henka.engine import Board, Side
from henka.engine.variant import get_variant

LINE_LENGTH = 79
# The standard's words for the Termination tag. Our own reason has a tag of its own.
TERMINATIONS = {
    "time": "time forfeit",
    "crash": "abandoned",
    "stall": "abandoned",
    "illegal-move": "rules infraction",
    "false-declaration": "rules infraction",
    "adjudication": "adjudication",
    "max-plies": "adjudication",
}
_END_OF_GAME = re.compile(rb"\s(1-0|0-1|1/2-1/2)\n\n\Z")


def format_game(record: GameRecord, limits: Mapping[str, Limit], event: str, site: str) -> str:
    board = Board(record.variant, record.start)
    controls = [_time_control(limits[name]) for name in (record.first, record.second)]
    tags = {
        "Event": event,
        "Site": site,
        "Date": record.started[:10].replace("-", ".") or "????.??.??",
        "Round": str(record.game),
        "White": record.first,
        "Black": record.second,
        "Result": record.result,
        "Variant": record.variant,
        "SetUp": "1",
        "FEN": board.fen(),
        **(
            {"TimeControl": controls[0]}
            if controls[0] == controls[1]
            else {"WhiteTimeControl": controls[0], "BlackTimeControl": controls[1]}
        ),
        "PlyCount": str(len(record.moves)),
        "Termination": TERMINATIONS.get(record.reason, "normal"),
        "Reason": record.reason,
    }
    header = "".join(f'[{name} "{_quoted(value)}"]\n' for name, value in tags.items())
    return f"{header}\n{_wrapped(_movetext(record, board.turn is Side.SECOND))}\n\n"


def count_games(path: Path) -> int | None:
    """Return how many games one of our PGN files holds, or None if it is missing or ends in mid-game."""
    games, tail = 0, (b"", b"")
    try:
        with path.open("rb") as file:
            for line in file:
                games += line.startswith(b"[Event ")
                tail = (tail[1], line)
    except FileNotFoundError:
        return None
    return games if not any(tail) or _END_OF_GAME.search(b"\n" + b"".join(tail)) else None


def _time_control(limit: Limit) -> str:
    """Use the standard's form where it has one, and otherwise that of the command line."""
    if limit.byoyomi or limit.per_move:
        return str(limit)
    return limit.time_control() if limit.has_clock else "-"


def _quoted(text: str) -> str:
    return printable(text).replace("\\", "\\\\").replace('"', '\\"')


def _movetext(record: GameRecord, second_begins: bool) -> list[str]:
    tokens = []
    notes = zip_longest(record.moves, record.scores, record.depths, record.times, record.clocks)
    for ply, (move, score, depth, time, clock) in enumerate(notes):
        number, is_second = divmod(ply + second_begins, 2)
        label = f"{number + 1}. " if not is_second else "" if ply else "1... "
        tokens.append(label + uci_spelling(record.variant, move))
        if ply < record.opening_plies:
            tokens.append("{book}")
        elif time is not None:
            thought = "" if score is None else f"{format_score(score)}/{depth or 0} "
            tokens.append(f"{{{thought}{time / 1000:.3f}s{'' if clock is None else _clock_note(clock)}}}")
    ending = f"{record.reason}: {record.detail}" if record.detail else record.reason
    return [*tokens, "{" + printable(ending).replace("{", "(").replace("}", ")") + "}", record.result]


@functools.lru_cache(maxsize=4096)
def uci_spelling(variant: str, move: str) -> str:
    """Replaying each game for this would cost as much as refereeing it."""
    return get_variant(variant).uci_spelling(move)


def _clock_note(milliseconds: int) -> str:
    minutes, rest = divmod(milliseconds, 60_000)
    return f" [%clk {minutes // 60}:{minutes % 60:02}:{rest / 1000:06.3f}]"


def _wrapped(tokens: list[str]) -> str:
    lines = [tokens[0]]
    for token in tokens[1:]:
        if len(lines[-1]) + len(token) < LINE_LENGTH:
            lines[-1] += f" {token}"
        else:
            lines.append(token)
    return "\n".join(lines)
