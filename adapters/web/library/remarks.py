"""What the page notes on a move, and how a record holds it. A review's findings are commands in the comment."""

import re

from henka.adapters.engines.scores import LARGEST_CENTIPAWNS, MATE
from henka.engine.records import Ply

from ..answers import Json
from ..questions import field

_MARKS = {1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!"}
_NAGS = {mark: nag for nag, mark in _MARKS.items()}
_EVAL = re.compile(r"\[%eval (?:#([-+]?)(\d{1,4})|([-+]?\d{1,3}(?:\.\d+)?))(?:,\d+)?\]")
_BEST = re.compile(r"\[%best ([\w*+]{1,9})\]", re.ASCII)


def read_comment(comment: str) -> Json:
    """A `score` is the first player's."""
    remarks: Json = {}
    if found := _EVAL.search(comment):
        sign, plies, pawns = found.groups()
        remarks["score"] = round(100 * float(pawns)) if pawns else (MATE - int(plies)) * (-1 if sign == "-" else 1)
    if found := _BEST.search(comment):
        remarks["best"] = found[1]
    if text := _BEST.sub("", _EVAL.sub("", comment, 1), 1).strip():
        remarks["comment"] = text
    return remarks


def write_comment(remarks: Json, with_commands: bool) -> str:
    parts = []
    if with_commands and "score" in remarks:
        score = max(-MATE, min(field(remarks, "score", int), MATE))
        is_forced = abs(score) > LARGEST_CENTIPAWNS
        parts.append(f"[%eval #{'-' * (score < 0)}{MATE - abs(score)}]" if is_forced else f"[%eval {score / 100:.2f}]")
    if with_commands and (best := field(remarks, "best", str, "")):
        parts.append(f"[%best {best}]")
    return " ".join([*parts, field(remarks, "comment", str, "")]).strip()


def read_remarks(ply: Ply) -> Json:
    marked = next((nag for nag in ply.nags if nag in _MARKS), 0)
    others = [nag for nag in ply.nags if nag != marked]
    noted = {"time": ply.time, "clock": ply.clock, "mark": _MARKS.get(marked), "nags": others or None}
    return read_comment(ply.comment) | {name: value for name, value in noted.items() if value is not None}


def write_remarks(move: str, remarks: Json, with_commands: bool) -> Ply:
    def milliseconds(name: str) -> int | None:
        figure = remarks.get(name)
        return round(figure) if isinstance(figure, int | float) and 0 <= figure < 1e12 else None

    nags = [_NAGS.get(field(remarks, "mark", str, "")), *field(remarks, "nags", list, [])]
    return Ply(
        move,
        comment=write_comment(remarks, with_commands),
        time=milliseconds("time"),
        clock=milliseconds("clock"),
        nags=tuple(nag for nag in nags if type(nag) is int and 0 <= nag <= 255),
    )
