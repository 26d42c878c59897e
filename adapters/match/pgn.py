"""Games as PGN. Moves are spelled as in UCI, because PGN readers take USI's `7g7f` and `P*5e` for other tokens."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from henka.engine import Board, Side

from .clock import Limit
from .record import GameRecord, format_score
from .text import printable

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
    return f"{header}\n{''.join(_wrapped(_movetext(record, board)))}\n\n"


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


def _movetext(record: GameRecord, board: Board) -> Iterator[str]:
    skipped = int(board.turn is Side.SECOND)
    for ply, text in enumerate(record.moves):
        move = board.parse_move(text)
        board.push(move)
        number, second = divmod(ply + skipped, 2)
        label = f"{number + 1}. " if not second else "" if ply else "1... "
        yield f"{label}{move.uci()}"
        if ply < record.opening_plies:
            yield "{book}"
        elif ply < len(record.times):
            yield _comment(record, ply)
    ending = f"{record.reason}: {record.detail}" if record.detail else record.reason
    yield "{" + printable(ending).replace("{", "(").replace("}", ")") + "}"
    yield record.result


def _comment(record: GameRecord, ply: int) -> str:
    score, clock = record.scores[ply], record.clocks[ply]
    comment = "" if score is None else f"{format_score(score)}/{record.depths[ply] or 0} "
    comment += f"{(record.times[ply] or 0) / 1000:.3f}s"
    if clock is not None:
        comment += f" [%clk {clock // 3_600_000}:{clock // 60_000 % 60:02}:{clock % 60_000 / 1000:06.3f}]"
    return f"{{{comment}}}"


def _wrapped(tokens: Iterator[str]) -> Iterator[str]:
    column = 0
    for token in tokens:
        if column:
            fits = column + 1 + len(token) <= LINE_LENGTH
            yield " " if fits else "\n"
            column = column + 1 if fits else 0
        yield token
        column += len(token)
