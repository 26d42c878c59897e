"""What the page notes on a move, and how a record holds it. A review's findings are commands in the comment."""

import re

from henka.engine import Side
from henka.engine.records import Ply
from henka.engine.records.scores import MATE, eval_command, split_scores, with_eval
from henka.engine.records.western.movetext import NAGS
from henka.engine.review import MARKS

from ..answers import Json
from ..questions import field

_SYMBOLS = {nag: symbol for symbol, nag in NAGS.items()}
_VERDICTS = {NAGS[mark.symbol] for mark in MARKS.values()}
# `own` says that the move's glyph is the record's, and not the review's.
_REVIEW = re.compile(
    r"(?P<score>\[%eval [-+#.,\d]{1,20}\]\s)?\[%best (?P<best>[\w*+]{1,9})(?: (?P<verdict>\?[?!]?))?(?P<own> own)?\]",
    re.ASCII,
)


def read_comment(text: str, mover: Side, nags: tuple[int, ...] = ()) -> Json:
    """`score` is the first player's: the review's, or else the first of the record's own `scores`.

    `written` is the whole comment, if its parts would not give it back.
    """
    remarks = _parts(text, mover, nags)
    return remarks if _joined(remarks) == text else remarks | {"written": text}


def write_comment(remarks: Json, mover: Side) -> str:
    text, written = _joined(remarks), field(remarks, "written", str, "")
    return written if written and _joined(_parts(written, mover, _all_nags(remarks))) == text else text


def read_remarks(ply: Ply, mover: Side) -> Json:
    times = {name: value for name, value in (("time", ply.time), ("clock", ply.clock)) if value is not None}
    return read_comment(ply.comment, mover, ply.nags) | times


def write_remarks(move: str, remarks: Json, mover: Side) -> Ply:
    time, clock = milliseconds(remarks, "time"), milliseconds(remarks, "clock")
    return Ply(move, comment=write_comment(remarks, mover), time=time, clock=clock, nags=_all_nags(remarks))


def milliseconds(remarks: Json, name: str) -> int | None:
    figure = remarks.get(name)
    return round(figure) if isinstance(figure, int | float) and 0 <= figure < 1e12 else None


def _parts(text: str, mover: Side, nags: tuple[int, ...]) -> Json:
    review = _REVIEW.search(text)
    values, spellings, comment = split_scores(_REVIEW.sub("", text, 1), mover)
    values = values or split_scores(with_eval(comment), mover)[0]
    parts: Json = {"comment": comment, "scores": spellings}
    if review:
        values = split_scores(review["score"] or "", mover)[0] or values
        glyph = None if review["own"] else next((nag for nag in nags if nag in _VERDICTS), None)
        nags = tuple(nag for nag in nags if nag != glyph)
        parts |= {"best": review["best"], "verdict": review["verdict"] or _SYMBOLS.get(glyph or 0)}
    marked = [nag for nag in nags if nag in _SYMBOLS][:1]
    parts |= {"mark": marked and _SYMBOLS[marked[0]], "nags": list(nags) != marked and list(nags)}
    return {name: part for name, part in parts.items() if part} | ({"score": values[0]} if values else {})


def _joined(remarks: Json) -> str:
    commands = [str(spelling) for spelling in field(remarks, "scores", list, [])]
    best = field(remarks, "best", str, "")
    if "score" in remarks and (best or not commands):
        commands.append(eval_command(max(-MATE, min(field(remarks, "score", int), MATE))))
    if best:
        own = "own" if _VERDICTS.intersection(_own_nags(remarks)) else ""
        commands.append(f"[%best {' '.join(filter(None, [best, field(remarks, 'verdict', str, ''), own]))}]")
    return "\n".join(filter(None, [" ".join(commands), field(remarks, "comment", str, "")]))


def _own_nags(remarks: Json) -> tuple[int, ...]:
    nags = tuple(nag for nag in field(remarks, "nags", list, []) if type(nag) is int and 0 <= nag <= 255)
    mark = NAGS.get(field(remarks, "mark", str, ""))
    return (mark, *nags) if mark and mark not in nags else nags


def _all_nags(remarks: Json) -> tuple[int, ...]:
    """Other programs see the review's verdict as a glyph, unless the record has marked the move itself."""
    nags, verdict = _own_nags(remarks), NAGS.get(field(remarks, "verdict", str, ""))
    return (verdict, *nags) if verdict and not _SYMBOLS.keys() & nags else nags
