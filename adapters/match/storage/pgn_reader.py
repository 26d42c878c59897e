"""Skimming a manager's PGN for what the statistics need.

No move is checked, unlike in `henka.engine.records`. So 100,000 games take seconds, and they may be of any game.
"""

import math
import re
from collections.abc import Iterator
from itertools import accumulate, chain, repeat
from typing import NamedTuple

from henka.adapters.match.game.record import RESULTS
from henka.adapters.match.stats.effort import Effort

_TAG = re.compile(r'\[[ \t]*+(\w++)[ \t]*+"((?:[^"\\\n]++|\\.|"(?![ \t]*+\]))*+)"')  # some leave a quote unescaped
_TAG_LINE = r'[ \t]*+\[[ \t]*+\w++[ \t]*+"'
_TORN_TAG = r"\[\w*+ ?\Z"
_GAME = re.compile(
    rf"^((?:{_TAG_LINE}.*+\n?(?:\s*+(?=\[(?!Event\b)))?)++)((?:(?!{_TAG_LINE}|{_TORN_TAG}).*+\n?)*+)", re.MULTILINE
)
_ESCAPE = re.compile(r'\\(["\\])')
_COMMENT = re.compile(r"\{([^}]*+)\}")
_ASIDE = re.compile(r"\{[^}]*+\}|[()]|;.*+|^[%#].*+", re.MULTILINE)
_NO_MOVE = re.compile(r" (?:\d++\.++|\$\d++|\.++)")
# As in `+0.25/9 0.061s, n=1234 [%clk 0:00:01.989]`. Each begins with a literal, which is found quickly.
_DEPTH = re.compile(r"/(\d{1,4}+)(?!\d)")
_SECONDS = re.compile(r" (\d{1,9}+(?:\.\d++)?+)s\b")
_NODES = re.compile(r"n=(?<= n=)(\d{1,18})")
_TIME_LEFT = re.compile(r"tl=(\d{1,9}(?:\.\d++)?)s")
_CLOCK = re.compile(r"(\d{1,5}):(\d\d):(\d\d(?:\.\d++)?)")


class PgnGame(NamedTuple):
    offset: int
    tags: dict[str, str]  # by their names in lower case
    movetext: str


class Movetext(NamedTuple):
    moves: list[str]
    comments: list[str]  # one for each move
    result: str | None  # None if the text breaks off
    last_comment: str

    @property
    def opening_plies(self) -> int:
        return next((ply for ply, comment in enumerate(self.comments) if "book" not in comment[:5]), len(self.comments))

    def effort(self, first_move: int) -> Effort:
        """Return that of the side that makes every other move from this index on."""
        text = " " + " ".join(self.comments[first_move::2])
        depths = list(filter(None, map(int, _DEPTH.findall(text))))
        seconds, nodes = list(map(float, _SECONDS.findall(text))), _NODES.findall(text)
        clocks = list(map(float, _TIME_LEFT.findall(text)))
        if lowest := _CLOCK.match(min(text.split("%clk ")[1:], default="")):
            clocks.append(3600 * int(lowest[1]) + 60 * int(lowest[2]) + float(lowest[3]))
        time, has_speed = 1000 * sum(seconds), len(nodes) == len(seconds)
        return Effort(
            depths=sum(depths),
            moves_with_depth=len(depths),
            time=time,
            moves_with_time=len(seconds),
            nodes=sum(map(int, nodes)) if has_speed else 0,
            time_for_nodes=time if has_speed else 0,
            longest_move=1000 * max(seconds, default=0),
            lowest_clock=1000 * min(clocks, default=math.inf),
        )


def split_games(text: str) -> Iterator[PgnGame]:
    """The text's lines must end in LF alone."""
    for game in _GAME.finditer(text):
        tags = {
            name.lower(): _ESCAPE.sub(r"\1", value) if "\\" in value else value for name, value in _TAG.findall(game[1])
        }
        yield PgnGame(game.start(), tags, game[2])


def read_movetext(text: str) -> Movetext:
    bare, comments = _without_comments(text)
    if "(" in bare or ";" in bare or "%" in bare or " #" in bare:
        bare, comments = _without_comments(_main_line(text))
    words_by_piece = list(map(str.split, _NO_MOVE.sub(" ", bare).split("\0")))
    moves = list(chain.from_iterable(words_by_piece))
    result = moves.pop() if moves and moves[-1] in (*RESULTS, "*") and "{" not in bare else None
    # Of the comments that follow one move, the first is the engine's.
    places = list(accumulate(map(len, words_by_piece[:-1])))
    after = dict(zip(reversed(places), reversed(comments), strict=False))
    by_move = list(map(after.get, range(1, len(moves) + 1), repeat("")))
    return Movetext(moves, by_move, result, comments[-1] if comments else "")


def _without_comments(text: str) -> tuple[str, list[str]]:
    """A NUL marks the place of each comment."""
    pieces = _COMMENT.split(" " + text.replace("\n", " ").replace("\t", " "))
    return "\0 ".join(pieces[::2]), pieces[1::2]


def _main_line(text: str) -> str:
    kept, depth, end = [], 0, 0
    for aside in _ASIDE.finditer(text):
        if not depth:
            kept += [text[end : aside.start()], aside[0] if aside[0][0] == "{" else " "]
        depth, end = max(depth + (aside[0] == "(") - (aside[0] == ")"), 0), aside.end()
    return "".join(kept) + ("" if depth else text[end:])
