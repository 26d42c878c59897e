"""Reads PGN's movetext, of which a USI line's moves are the plainest case, and finds the game that it fits."""

import functools
import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ...board import Board
from ...text import quoted
from ..builder import Builder, Plus
from ..composed import AnyBoard
from ..errors import LimitError, RecordError
from ..japanese.endings import DRAWN, LOST, OPEN, WON
from ..record import DRAW, END_COMMAND, RESULTS, UNFINISHED, Ply, Record, lines_of
from ..scores import MOVERS_SCORE
from .notation import AmbiguousPlusError, looks_like_move, usi_spelling

NAGS = {"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6}
RESULT = r"1[-–—−]0|0[-–—−]1|1/2[-–—−]1/2|½[-–—−]½|\*"
TYPOGRAPHY = str.maketrans("–—−“”’", '---""\'', "\u200b")
# The forms in which a comment holds a time: the runner's `+0.25/9 0.061s`, and the standard's commands.
_SECONDS = re.compile(
    rf"(?:({MOVERS_SCORE.pattern}) (\d{{1,9}}(?:\.\d+)?)|(\d{{1,9}}\.\d{{3}}))s(?:, (.*))?", re.DOTALL
)
_COMMAND = re.compile(r"\[%(clk|emt)\s+(\d{1,6}):(\d\d?):(\d\d?(?:\.\d+)?)\] ?")
# PSN has the time spent and the total after each move, and its variations after the game.
_PSN = r"\(\s*+(?P<spent>\d{1,6}(?::\d\d){1,2})\s*+/[\s\d:]*+\)|Variation:(?P<fork>\d{1,6})"
_TOKEN = re.compile(
    _PSN + r"""|(?P<word>[^\s{}();,$#"“”%][^\s{}();,$#"“”]*+(?:\#(?![^\s)!?])[!?]*+)?)"""
    r"|\{(?P<braced>[^}]*+)\}|;(?P<remark>.*)|(?P<open>\()|(?P<close>\))|\$(?P<nag>\d{1,3})|(?:\#|^%).*"
    r"|(?P<stray>[{}$%])",
    re.MULTILINE,
)
_NOTHING_BUT_RESULT = re.compile(rf"(?:\s++|;.*+)*+(?:{RESULT}|\Z)")
_MOVE_NUMBER = re.compile(r"([0-9]{1,6})\.(?!\.)")
_UNCLOSED = "a comment lacks its closing brace"
_NUMBER = re.compile(r"\d*+(?:\.++|$)")
# What logs and other programs put after the last move.
_ENDINGS = {
    "resign": (LOST, "resignation"),
    "resigns": (LOST, "resignation"),
    "win": (WON, "declaration"),
    "timeout": (LOST, "time"),
    "time_up": (LOST, "time"),
    "time-up": (LOST, "time"),
    "mate": (LOST, "checkmate"),
    "rep_draw": (DRAWN, "repetition"),
    "sennichite": (DRAWN, "repetition"),
    "rep_win": (WON, "perpetual-check"),
    "rep_lose": (LOST, "perpetual-check"),
    "jishogi": (DRAWN, "impasse"),
    "max_moves": (DRAWN, "max-plies"),
    "draw": (DRAWN, ""),
    "break": (OPEN, ""),
    "interrupt": (OPEN, ""),
    "timeup": (LOST, "time"),
    "maxmovesdraw": (DRAWN, "max-plies"),
    "declarationwin": (WON, "declaration"),
    "tryrulewin": (LOST, "try"),
    "repetitiondraw": (DRAWN, "repetition"),
    "repetitionwin": (WON, "perpetual-check"),
}
_LAST_WORDS = {*RESULTS, *_ENDINGS, "go", "bestmove"}


class Attempt(NamedTuple):
    """One way to take a text: as this game, from this position, which stands on this line."""

    variant: str
    start: str
    line: int
    play: Callable[[Builder], None]
    plus: Plus = Plus.UNKNOWN


def first_that_fits(attempts: Iterable[Attempt], wanted_plies: int | None) -> Record:
    """If none fits, raise the fault of the one that got furthest."""
    faults = []
    for attempt in attempts:
        try:
            builder = Builder(attempt.variant, attempt.start, wanted_plies)
        except ValueError as error:
            faults.append((-1, RecordError(str(error), attempt.line)))
            continue
        builder.plus = attempt.plus
        try:
            attempt.play(builder)
        except RecordError as error:
            if isinstance(error.__context__, LimitError):
                raise
            if isinstance(error.__context__, AmbiguousPlusError) and not attempt.plus:
                return first_that_fits([attempt._replace(plus=_meaning_of_plus(attempt, error))], wanted_plies)
            faults.append((builder.size, error))
        else:
            return builder.finish()
    raise max(faults, key=lambda fault: fault[0])[1]


def _meaning_of_plus(attempt: Attempt, doubt: RecordError) -> Plus:
    """Let the game's other moves decide. If both meanings fail, take the one that fails later."""
    reached: dict[Plus, float] = {}
    for meaning in (Plus.PROMOTION, Plus.CHECK):
        builder = Builder(attempt.variant, attempt.start, None)
        builder.plus = meaning | Plus.ON_TRIAL
        try:
            attempt.play(builder)
            reached[meaning] = math.inf
        except RecordError:
            reached[meaning] = builder.size
    if reached[Plus.PROMOTION] == reached[Plus.CHECK]:
        raise doubt
    return max(reached, key=reached.__getitem__) | Plus.ON_TRIAL


def play_move(builder: Builder, text: str) -> Ply:
    builder.expect_move()
    try:
        return builder.play(usi_spelling(builder.board, text, builder.plus))
    except ValueError as error:
        raise type(error)(f"move {builder.length + 1}: {error}") from None


def begins_moves(word: str) -> bool:
    move = _split_word(word[:40])[0]
    return word.endswith(".") or word[0] in "{(" or looks_like_move(move) or move in _LAST_WORDS


def read_movetext(text: str, offset: int, reason: str, builder: Builder) -> None:
    """Read from `offset` to the result. `reason` is the one that a tag gives, which the last comment may repeat."""
    position, first_number, is_bracketed = offset, 0, True
    try:
        for token in _TOKEN.finditer(text, offset):
            position, kind = token.start(), token.lastgroup
            if kind == "word":
                if not builder.depth and (number := _MOVE_NUMBER.match(token[0])):
                    if int(number[1]) == first_number and builder.length > 1:
                        raise ValueError(f"move {first_number} comes again; end each game with its result, or with *")
                    first_number = first_number or int(number[1])
                if not _take_word(builder, token[0]):
                    break
            elif kind == "fork":
                is_bracketed = False
                if not builder.branch_back(int(token[kind]) - (first_number or 1)):
                    raise ValueError(f"a variation begins at move {token[kind]}, which no line before it reaches")
            elif kind == "braced":
                if "{" in token[kind] and _swallows_moves(token[kind]):
                    raise ValueError(_UNCLOSED)
                is_last = reason and not builder.depth and _NOTHING_BUT_RESULT.match(text, token.end())
                _take_comment(builder, token[kind].strip(), reason if is_last else "")
            elif kind == "remark":
                builder.comment(token[kind].rstrip())
            elif kind:
                _take_sign(builder, kind, token[kind])
        if builder.depth and is_bracketed:
            raise ValueError("a variation lacks its closing bracket")
    except ValueError as error:
        raise RecordError(str(error), text.count("\n", 0, position) + 1) from None


def _swallows_moves(comment: str) -> bool:
    """A comment may hold an opening brace, but one that follows a move was meant to begin the next comment."""
    words = comment.rpartition("{")[0].split()[-4:]
    moves = [move for word in words if (move := _split_word(word.strip("()")[:100])[0]) and move[0] != "$"]
    return bool(moves) and (looks_like_move(moves[-1]) or moves[-1] in RESULTS)


def split_notes(comment: str) -> tuple[str, int | None, int | None]:
    """Return a comment without its times, the time spent and the time left."""
    times = {}
    if "[%" in comment:
        for name, hours, minutes, seconds in _COMMAND.findall(comment):
            times[name] = 60_000 * (60 * int(hours) + int(minutes)) + round(1000 * float(seconds))
        comment = _COMMAND.sub("", comment).strip()
    if "emt" not in times and (found := _SECONDS.fullmatch(comment)):
        times["emt"] = round(1000 * float(found[2] or found[3]))
        comment = " ".join(filter(None, [found[1], found[4]]))
    return comment, times.get("emt"), times.get("clk")


@functools.lru_cache(maxsize=1 << 16)
def _split_word(word: str) -> tuple[str, str]:
    """Return what is left of a word such as `12.P-7f!?` without its number, and its marks."""
    word = unicodedata.normalize("NFKC", word.translate(TYPOGRAPHY).replace("½-½", DRAW))
    if number := _NUMBER.match(word):
        word = word[number.end() :]
    if (lowered := word.lower()) == "moves" or lowered in _LAST_WORDS:
        return lowered.removeprefix("moves"), ""
    move = word.rstrip("!?")
    return move.removesuffix("#"), word[len(move) :]


def _take_word(builder: Builder, word: str) -> bool:
    """Tell whether the game goes on."""
    move, marks = _split_word(word[:100])
    if move in _LAST_WORDS:
        return _take_last_word(builder, move)
    if move:
        play_move(builder, move)
    if marks in NAGS:
        _take_sign(builder, "nag", str(NAGS[marks]))
    return True


def _take_last_word(builder: Builder, word: str) -> bool:
    ending = builder.line.ending
    if word in _ENDINGS:
        verdict, reason = _ENDINGS[_told_by_the_board(builder.board, word)]
        builder.end(verdict.result(builder.board.turn), reason)
    elif word in RESULTS:
        builder.end(ending.result if word == UNFINISHED else word, ending.reason)
    return word in _ENDINGS or bool(builder.depth)


def _told_by_the_board(board: AnyBoard, word: str) -> str:
    """PSN's word for an impasse also stands for a declaration, and that for a repetition for a perpetual check."""
    if word == "jishogi" and isinstance(board, Board) and board.can_declare():
        return "win"
    if word == "sennichite" and (outcome := board.outcome()) and outcome.reason == "perpetual-check":
        return "rep_win" if outcome.winner == board.turn else "rep_lose"
    return word


def _take_sign(builder: Builder, kind: str, text: str) -> None:
    if kind == "open":
        builder.branch()
    elif kind == "close" and builder.depth:
        builder.resume()
    elif kind == "spent":
        if builder.latest:
            builder.latest.time = 1000 * sum(int(part) * 60**place for place, part in enumerate(text.split(":")[::-1]))
    elif kind == "nag":
        if builder.line.plies and int(text) not in builder.line.plies[-1].nags:
            builder.line.plies[-1].nags += (int(text),)
    else:
        raise ValueError(_UNCLOSED if text == "{" else f"{quoted(text)} is out of place")


def _take_comment(builder: Builder, comment: str, reason: str) -> None:
    if reason and (comment == reason or comment.startswith((f"{reason}: ", f"{reason} [%emt "))):
        builder.end(builder.line.ending.result, reason)
        comment = comment[len(reason) :].removeprefix(":").lstrip()
    elif command := END_COMMAND.match(comment):
        builder.end(command[1], command[2] or "")
        comment = comment[command.end() :].lstrip()
    if noted := builder.latest:
        comment, time, clock = split_notes(comment)
        noted.time = noted.time if time is None else time
        if clock is not None and isinstance(noted, Ply):
            noted.clock = clock
    if comment:
        builder.comment(comment)


def lift_continuations(record: Record) -> None:
    """PGN can play on after a line's last move only by repeating that move in a variation. Undo that."""
    for line in reversed(list(lines_of(record))):
        if line.plies and (last := line.plies[-1]).variations:
            variations, last.variations = last.variations, []
            for variation in variations:
                repeated = Ply(last.move, comment=variation.plies[0].comment) if variation.plies else None
                if repeated and variation.plies[0] == repeated and not variation.comment:
                    variation.comment = variation.plies.pop(0).comment
                    line.ending.variations.append(variation)
                else:
                    last.variations.append(variation)
