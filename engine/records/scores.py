"""An engine's score in a move's comment, as each family of formats spells it.

A record holds PGN's spellings: a match's `+0.25/9`, for the mover, and `[%eval 0.25]`, for the first player.
KIF and CSA get ShogiHome's lines, which are for the first player: `*評価値=25`, floodgate's `* 25` and `*深さ=9`.
"""

import re
from typing import NamedTuple

from ..pieces import Side
from .record import Line, Ply, forks_of

# As one integer, a score is in centipawns up to this size. A mate in N plies is MATE - N, negated for the loser.
LARGEST_CENTIPAWNS = 100_000
MATE = 1_000_000
FLOODGATE_MATE = 30_000
_WINNERS = "先後"

MOVERS_SCORE = re.compile(r"[-+]?(?:M\d{1,9}|\d{1,9}\.\d\d)/\d{1,9}")
_VALUE = r"[-+]?(?:[M#][-+]?\d{1,4}|1000\.00|\d{1,3}(?:\.\d{1,9})?)"
_WESTERN = re.compile(
    rf"\A(?=[-+\d]++[.M])(?P<movers>{_VALUE})/(?P<depth>\d{{1,4}})(?!\S)"
    rf"|\[%eval (?P<firsts>{_VALUE})(?:,(?P<its_depth>\d{{1,4}}))?\]",
    re.ASCII,
)
# `*` marks the player's own score, and `#` an analysis.
_JAPANESE = re.compile(
    r"^(?:\* -?30000\n(?=\*詰み))?(?P<mark>[*#])(?:(?:評価値=|(?<=\*) )(?P<cp>-?(?:100000|\d{1,5}))"
    r"|詰み=(?P<winner>[先後])手勝ち:(?P<plies>\d{1,4})手)(?:\n(?P=mark)深さ=(?P<depth>\d{1,4}))?$",
    re.ASCII | re.MULTILINE,
)
# With more on its line, a score stays as it was written: floodgate's, ShogiGUI's, ShogiHome's and K-Shogi's.
_FOREIGN = re.compile(
    r"^(?:\* ?(?=[-+]?\d++(?: |$))|\*(?:対局|解析)? .{0,200}? 評価値 |#評価値=|#(?:形勢|指し手)\[)"
    r"([-+]?(?:100000|\d{1,5}))\b",
    re.ASCII | re.MULTILINE,
)
_BARE_NUMBER = re.compile(r"\* -?\d++[^\S\n]*+$", re.MULTILINE)
_FOREIGN_PLAYERS = re.compile(r"^\*(?: ?[-+]?\d++ |対局 )", re.MULTILINE)


class NotedScore(NamedTuple):
    value: int
    """As one integer, for the first player."""
    depth: int | None = None


def format_score(score: int) -> str:
    """Write a score in pawns, or as `+M5` for a mate in five plies."""
    if abs(score) > LARGEST_CENTIPAWNS:
        return f"{'+' if score > 0 else '-'}M{MATE - abs(score)}"
    return f"{score / 100:+.2f}"


def eval_command(score: int, depth: int | None = None) -> str:
    value = format_score(score).replace("-M", "#-").replace("+M", "#").removeprefix("+")
    return f"[%eval {value}{'' if depth is None else f',{depth}'}]"


def split_scores(comment: str, mover: Side) -> tuple[list[int], list[str], str]:
    """Return the first player's scores in a comment, their spellings, and the rest of it."""
    found = list(_WESTERN.finditer(comment))
    values = [_western_score(each, mover).value for each in found]
    return values, [each[0] for each in found], _WESTERN.sub("", comment).strip()


def to_japanese(comment: str, mover: Side, *, is_csa: bool = False) -> str:
    if "/" not in comment and "[%eval " not in comment:
        return comment
    pieces, end, mark = [], 0, "#" if _FOREIGN_PLAYERS.search(comment) else "*"
    for found in _WESTERN.finditer(comment):
        score = _western_score(found, mover)
        pieces.append(comment[end : found.start()].removesuffix("\n").rstrip(" "))
        end = found.end() + (comment[found.end() : found.end() + 1] in (" ", "\n"))
        if found.start() or score != _foreign_score(comment[end:]):  # or `with_eval` has added it
            pieces.append(_japanese_lines(score, mark, is_csa))
        mark = "#"
    return "\n".join(filter(None, [*pieces, comment[end:]]))


def has_japanese_scores(text: str) -> bool:
    """Tell quickly whether a game's text may have any that `to_japanese` would write."""
    return "*" in text and ("評価値=" in text or "詰み=" in text or bool(_BARE_NUMBER.search(text)))


def respell_japanese_scores(line: Line, first_mover: Side) -> None:
    """Undo `to_japanese` in a line and its variations."""
    movers = (first_mover, first_mover.opponent)
    for index, fork in enumerate(forks_of(line)):
        if isinstance(fork, Ply) and fork.comment and _JAPANESE.search(fork.comment):
            fork.comment = _from_japanese(fork.comment, movers[index % 2])
        for variation in fork.variations:
            respell_japanese_scores(variation, movers[index % 2])


def _from_japanese(comment: str, mover: Side) -> str:
    has_players = bool(_FOREIGN_PLAYERS.search(comment))

    def respell(found: re.Match[str]) -> str:
        nonlocal has_players
        has_players |= found["mark"] == "*"
        if not has_players:
            return found[0]
        depth = int(found["depth"]) if found["depth"] else None
        value = int(found["cp"]) if found["cp"] else (MATE - int(found["plies"])) * (found["winner"] == "先" or -1)
        if depth is None or found.start():
            return eval_command(value, depth)
        return f"{format_score(-value if mover else value)}/{depth}"

    return _JAPANESE.sub(respell, comment)


def with_eval(comment: str) -> str:
    """Repeat a Japanese program's score in the form that PGN readers graph."""
    if (score := _foreign_score(comment)) and not _WESTERN.search(comment):
        return f"{eval_command(score.value)} {comment}"
    return comment


def _foreign_score(comment: str) -> NotedScore | None:
    found = _FOREIGN.search(comment) if "*" in comment or "#" in comment else None
    return NotedScore(int(found[1])) if found else None


def _western_score(found: re.Match[str], mover: Side) -> NotedScore:
    text, depth = found["movers"] or found["firsts"], found["depth"] or found["its_depth"]
    digits = text.lstrip("+-M#")
    size = MATE - int(digits) if "M" in text or "#" in text else round(100 * float(digits))
    is_negative = ("-" in text) != bool(found["movers"] and mover)
    return NotedScore(-size if is_negative else size, int(depth) if depth else None)


def _japanese_lines(score: NotedScore, mark: str, is_csa: bool) -> str:
    value, is_floodgate = score.value, is_csa and mark == "*"
    if abs(value) <= LARGEST_CENTIPAWNS:
        lines = [f"* {value}" if is_floodgate else f"{mark}評価値={value}"]
    else:
        lines = [f"* {'-' * (value < 0)}{FLOODGATE_MATE}"] if is_floodgate else []
        lines.append(f"{mark}詰み={_WINNERS[value < 0]}手勝ち:{MATE - abs(value)}手")
    return "\n".join(lines if score.depth is None else [*lines, f"{mark}深さ={score.depth}"])
