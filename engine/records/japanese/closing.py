"""Ends a line so that other programs find its winner, and notes in a comment what that leaves out.

[%move 3c3d 1.500s]      the loser's last move, if the winner was to move, since only the mover can resign
> its comment
[%end 1-0 adjudication]  the true ending
the ending's own comment
"""

import re
from typing import NamedTuple

from ...pieces import Side
from ..losses import Lose, comment_lines
from ..record import END_COMMAND, Ending, Line, Ply, end_command
from .endings import Words

_NEAREST_REASONS = {"perpetual-check": "illegal-move", "false-declaration": "illegal-move", "no-moves": "checkmate"}
_NOTE = re.compile(
    r"(?:\[%move (?P<move>[\w*+]{4,5})(?: (?P<seconds>\d{1,9}\.\d{3})s)?\]\n(?P<quoted>(?:>.*+\n)*+))?"
    rf"{END_COMMAND.pattern}(?:\n|\Z)"
)


class Closing(NamedTuple):
    moves: list[str]
    """Those that are written as moves."""
    word: str
    comment: str


def close(line: Line, first_mover: Side, words: Words, lose: Lose, *, has_times: bool = True) -> Closing:
    moves, ending, notes = line.moves, line.ending, []
    mover = first_mover.opponent if len(moves) % 2 else first_mover
    choices = [ending.reason, _NEAREST_REASONS.get(ending.reason), "", "resignation", "impasse"]
    reason, word = _choose(words, ending.result, mover, choices)
    if not word and moves and not ending.variations:
        moves, last = moves[:-1], line.plies[-1]
        lose("the loser's last move, except as a comment")
        time = f" {last.time / 1000:.3f}s" if has_times and last.time is not None else ""
        notes = [f"[%move {last.move}{time}]", *(f"> {text}" for text in comment_lines(last.comment, lose))]
        reason, word = _choose(words, ending.result, mover.opponent, ["resignation"])
    elif not word:  # no other word lets the mover win in every reader
        reason, word = _choose(words, ending.result, mover, ["illegal-move"])
    is_exact = reason == ending.reason or (not ending.reason and reason != "illegal-move")
    if notes or not is_exact or ending.comment.lstrip().startswith(("[%move", "[%end")):
        notes.append(end_command(ending))
    return Closing(moves, word, "\n".join([*notes, ending.comment] if ending.comment else notes))


def _choose(words: Words, result: str, mover: Side, reasons: list[str | None] | list[str]) -> tuple[str, str]:
    fitting = (
        (its_reason, word)
        for reason in reasons
        for word, (verdict, its_reason) in words.items()
        if its_reason == reason and verdict.result(mover) == result
    )
    return next(fitting, ("", ""))


def read_note(comment: str) -> tuple[Ply | None, Ending] | None:
    """Return the last move and the ending that `close` has put into a comment, if it has."""
    if not (note := _NOTE.match(comment)):
        return None
    last = None
    if note["move"]:
        text = "\n".join(line[2:] for line in note["quoted"].split("\n")[:-1])
        last = Ply(note["move"], comment=text, time=round(1000 * float(note["seconds"])) if note["seconds"] else None)
    return last, Ending(note["result"], note["reason"] or "", comment=comment[note.end() :])
