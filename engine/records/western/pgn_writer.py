"""Writes PGN. Moves are spelled as in UCI, because PGN readers take USI's `7g7f` and `P*5e` for other tokens."""

import functools
import json
import re
from typing import NamedTuple

from ...variant import get_variant
from ..composed import open_board
from ..losses import Lose, comment_lines, lose_all_but, one_line
from ..record import END_COMMAND, UNFINISHED, Ending, Line, Ply, Record, end_command
from ..scores import MOVERS_SCORE, with_eval
from .movetext import split_notes
from .pgn_reader import OTHER_TAGS, STRUCTURAL_TAGS

LINE_LENGTH = 79
_HELD = ("players", "tags", "variations", "comments", "move times", "remaining times", "move marks")
_ROSTER = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?"}
# The standard's words for the Termination tag. Our own reason has a tag of its own.
_TERMINATIONS = {
    "time": "time forfeit",
    "crash": "abandoned",
    "stall": "abandoned",
    "illegal-move": "rules infraction",
    "false-declaration": "rules infraction",
    "adjudication": "adjudication",
    "max-plies": "adjudication",
}
# A line must not look like a tag. A command such as `[%eval` does not, and is found only within braces.
_BREAKS_BRACES = re.compile(r"[{}]|\n\s*(?:%|\[(?!%))|\A\s")


class FirstPosition(NamedTuple):
    sfen: str
    fen: str
    fen_is_exact: bool
    """A FEN counts whole moves, so it cannot say that the second player makes the first."""
    half_moves: int
    """Before the position, as the FEN counts them."""


@functools.lru_cache(maxsize=256)
def first_position(variant: str, start: str) -> FirstPosition:
    board, sfen = open_board(variant, start)
    half_moves = board.ply() + (board.ply() + board.turn) % 2
    return FirstPosition(sfen, board.fen(), half_moves == board.ply(), half_moves)


def write(record: Record, lose: Lose) -> str:
    lose_all_but(_HELD, record, lose)
    position = first_position(record.variant, record.start)
    tags = "".join(f'[{name} "{_escaped(value, lose)}"]\n' for name, value in _tags(record, position).items())
    writer = _Movetext(record.variant, lose)
    writer.write_line(record, position.half_moves)
    writer.write_ending(record.ending, is_main=True)
    return f"{tags}\n{_wrapped([*writer.tokens, record.ending.result])}\n\n"


def _tags(record: Record, position: FirstPosition) -> dict[str, str]:
    tags = _ROSTER | {"White": record.first or "?", "Black": record.second or "?", "Result": record.ending.result}
    tags |= {"Variant": record.variant, "SetUp": "1", "FEN": position.fen}
    if not position.fen_is_exact:
        tags["SFEN"] = position.sfen
    others = {}
    for name, value in record.tags.items():
        if (
            value
            and re.fullmatch(r"\w+", name, re.ASCII)
            and name.lower() not in STRUCTURAL_TAGS
            and name != OTHER_TAGS
        ):
            tags[name] = value
        elif value:
            others[name] = value
    if others:
        tags[OTHER_TAGS] = json.dumps(others, ensure_ascii=False)
    tags["PlyCount"] = str(len(record.plies))
    if reason := record.ending.reason:
        tags |= {"Termination": _TERMINATIONS.get(reason, "normal"), "Reason": reason}
    return tags


def _escaped(value: str, lose: Lose) -> str:
    return one_line(value, lose).replace("\\", "\\\\").replace('"', '\\"')


class _Movetext:
    def __init__(self, variant: str, lose: Lose) -> None:
        self.tokens: list[str] = []
        self._variant, self._lose = variant, lose

    def write_line(self, line: Line, half_moves: int) -> None:
        self._write_notes(line.comment)
        needs_number = True
        for index, ply in enumerate(line.plies, half_moves):
            number = f"{index // 2 + 1}. " if index % 2 == 0 else f"{index // 2 + 1}... " if needs_number else ""
            self.tokens.append(number + _uci_spelling(self._variant, ply.move))
            if ply.nags:
                self.tokens += [f"${nag}" for nag in ply.nags]
            if ply.comment or ply.time is not None or ply.clock is not None:
                self._write_notes(with_eval(ply.comment), ply.time, ply.clock)
            for variation in ply.variations:
                self._write_variation(variation, index)
            needs_number = bool(ply.variations)
        for variation in line.ending.variations:
            if not line.plies:
                self._lose("variations of a line without moves")
                break
            # A variation stands for a move, so one that plays on must repeat the last.
            repeated = Ply(line.plies[-1].move, comment=variation.comment)
            longer = Line([repeated, *variation.plies], ending=variation.ending)
            self._write_variation(longer, half_moves + len(line.plies) - 1)

    def write_ending(self, ending: Ending, is_main: bool) -> None:
        reason = re.sub("[^a-z-]", "-", ending.reason)
        if is_main and reason:
            self._write_notes(ending.comment, ending.time, lead=reason, joint=": ")
        elif ending.comment or ending.time is not None or (not is_main and (reason or ending.result != UNFINISHED)):
            self._write_notes(ending.comment, ending.time, lead=end_command(ending))

    def _write_variation(self, line: Line, half_moves: int) -> None:
        self.tokens.append("(")
        self.write_line(line, half_moves)
        self.write_ending(line.ending, is_main=False)
        self.tokens.append(")")

    def _write_notes(
        self, comment: str, time: int | None = None, clock: int | None = None, lead: str = "", joint: str = " "
    ) -> None:
        lines = comment_lines(comment, self._lose)
        text = "\n".join(lines)
        # After a semicolon, nothing in a comment can end it or be taken for a command.
        fits = not text or not (_BREAKS_BRACES.search(text) or END_COMMAND.match(text) or split_notes(text)[0] != text)
        parts = [joint.join(filter(None, [lead, text if fits else ""]))]
        if time is not None:
            is_runners = not parts[0] or MOVERS_SCORE.fullmatch(parts[0])
            parts.append(f"{time / 1000:.3f}s" if is_runners else f"[%emt {_duration(time)}]")
        if clock is not None:
            parts.append(f"[%clk {_duration(clock)}]")
        if braced := " ".join(filter(None, parts)):
            self.tokens.append(f"{{{braced}}}")
        if not fits:
            self.tokens += [f";{line}" for line in lines]


@functools.lru_cache(maxsize=1 << 16)
def _uci_spelling(variant: str, move: str) -> str:
    return get_variant(variant).uci_spelling(move)


def _duration(milliseconds: float) -> str:
    minutes, rest = divmod(max(0, round(milliseconds)), 60_000)
    return f"{minutes // 60}:{minutes % 60:02}:{rest / 1000:06.3f}"


def _wrapped(tokens: list[str]) -> str:
    lines = [tokens[0]]
    previous = tokens[0]
    for token in tokens[1:]:
        if len(lines[-1]) + len(token) < LINE_LENGTH and previous[0] != ";":
            lines[-1] += f" {token}"
        else:
            lines.append(token)
        previous = token
    return "\n".join(lines)
