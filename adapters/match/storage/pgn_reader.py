"""Skimming a manager's PGN for what the statistics need.

No move is checked, unlike in `henka.engine.records`. So 100,000 games take seconds, and they may be of any game.
"""

import re
from collections.abc import Iterator
from itertools import accumulate, repeat, takewhile
from typing import NamedTuple

from henka.adapters.match.game.record import RESULTS
from henka.adapters.match.stats.effort import Effort

_TAG = re.compile(r'\[[ \t]*+(\w++)[ \t]*+"(.*?)"[ \t]*+\](?=[ \t]*+(?:\[|$))', re.MULTILINE)
_TAG_LINE = r'[ \t]*+\[[ \t]*+\w++[ \t]*+"'
_TORN_TAG = r"\[\w*+ ?\Z"
_GAME = re.compile(
    rf"^((?:{_TAG_LINE}.*+\n?(?:\s*+(?=\[(?!Event\b)))?)++)((?:(?!{_TAG_LINE}|{_TORN_TAG}).*+\n?)*+)", re.MULTILINE
)
_ESCAPE = re.compile(r'\\(["\\])')
_COMMENT = re.compile(r"\{([^}]*+)\}")
_ASIDE = re.compile(r"\{[^}]*+\}|[()]|;.*+|^[%#].*+", re.MULTILINE)
_NO_MOVE = re.compile(r"\s(?:\d++\.++|\$\d++|\.++)")
_SEPARATOR = "\0"
# As in `+0.25/9 0.061s, n=1234 [%clk 0:00:01.989]`
_DEPTH = re.compile(r"/(\d{1,4})\b")
_SECONDS = re.compile(r"[ \0](\d{1,9}(?:\.\d++)?)s\b")
_NODES = re.compile(r" n=(\d{1,18})")
_CLOCK = re.compile(r"%clk (\d{1,5}:\d\d:\d\d(?:\.\d++)?)")
_TIME_LEFT = re.compile(r" tl=(\d{1,9}(?:\.\d++)?)s")


class PgnGame(NamedTuple):
    offset: int
    tags: dict[str, str]  # by their names in lower case
    movetext: str


class Movetext(NamedTuple):
    moves: list[str]
    comments: list[str]  # one for each move
    result: str | None  # None if the text breaks off

    @property
    def opening_plies(self) -> int:
        return sum(1 for _ in takewhile(lambda comment: comment.strip().startswith("book"), self.comments))

    def effort(self, first_move: int) -> Effort:
        """Return that of the side that makes every other move from this index on."""
        text = _SEPARATOR + _SEPARATOR.join(self.comments[first_move::2]).replace("\n", " ")
        times = [1000 * seconds for seconds in map(float, _SECONDS.findall(text))]
        nodes = list(map(int, _NODES.findall(text)))
        clocks = [1000 * seconds for seconds in map(float, _TIME_LEFT.findall(text))]
        if readings := _CLOCK.findall(text):
            hours, minutes, seconds = map(float, min(readings).split(":"))
            clocks.append(1000 * (3600 * hours + 60 * minutes + seconds))
        return Effort.of(list(map(int, _DEPTH.findall(text))), times, nodes if len(nodes) == len(times) else (), clocks)


def split_games(text: str) -> Iterator[PgnGame]:
    """The text's lines must end in LF alone."""
    for game in _GAME.finditer(text):
        tags = {
            name.lower(): _ESCAPE.sub(r"\1", value) if "\\" in value else value for name, value in _TAG.findall(game[1])
        }
        yield PgnGame(game.start(), tags, game[2])


def read_movetext(text: str) -> Movetext:
    pieces = _COMMENT.split(text)
    bare = f"{_SEPARATOR} ".join(pieces[::2])
    if any(sign in bare for sign in ("(", ";", "\n%", "\n#")):
        pieces = _COMMENT.split(_main_line(text))
        bare = f"{_SEPARATOR} ".join(pieces[::2])
    words_by_piece = list(map(str.split, _NO_MOVE.sub(" ", f" {bare}").split(_SEPARATOR)))
    moves = [word for words in words_by_piece for word in words]
    result = moves.pop() if moves and moves[-1] in (*RESULTS, "*") and "{" not in bare else None
    # Of the comments that follow one move, the first is the engine's.
    places = list(accumulate(map(len, words_by_piece[:-1])))
    after = dict(zip(reversed(places), reversed(pieces[1::2]), strict=False))
    return Movetext(moves, list(map(after.get, range(1, len(moves) + 1), repeat(""))), result)


def _main_line(text: str) -> str:
    kept, depth, end = [], 0, 0
    for aside in _ASIDE.finditer(text):
        if not depth:
            kept += [text[end : aside.start()], aside[0] if aside[0][0] == "{" else " "]
        depth, end = max(depth + (aside[0] == "(") - (aside[0] == ")"), 0), aside.end()
    return "".join(kept) + ("" if depth else text[end:])
