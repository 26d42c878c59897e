"""Reads the games of a match, as the lines of its games.jsonl hold them."""

import functools
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from ...text import quoted
from ...variant import VARIANTS, likeliest_variants
from ..builder import Builder
from ..errors import RecordError
from ..record import RESULTS, Record
from ..scores import MATE, format_score
from .movetext import Attempt, first_that_fits, play_move

SIGNATURE = r'\{\s*+"\w++"\s*+:'
_START = re.compile(r"^ ?\{", re.MULTILINE)
_STARTED = re.compile(r"(\d{4})-(\d\d)-(\d\d)")


def split(text: str) -> Iterator[tuple[int, str]]:
    start = max(0, text.find("{"))
    for found in _START.finditer(text, start + 1):
        yield start, text[start : found.start()]
        start = found.start()
    yield start, text[start:]


def read(text: str, variant: str, wanted_plies: int | None) -> Record:
    try:
        game, end = json.JSONDecoder().raw_decode(text := text.lstrip())
    except (ValueError, RecursionError):
        raise RecordError("the text starts like a line of games.jsonl, but is not whole JSON") from None
    if "{" in text[end:]:
        raise RecordError("each game of games.jsonl must begin its own line")
    return record_of_game(game, variant, wanted_plies)


def record_of_game(game: Mapping[str, Any], variant: str, wanted_plies: int | None = None) -> Record:
    named, start, moves = game.get("variant"), game.get("start"), game.get("moves")
    if not (isinstance(named, str | None) and isinstance(start, str) and isinstance(moves, list)):
        raise RecordError("a line of games.jsonl needs a start and a list of moves")
    if named is not None and named.lower() not in VARIANTS:
        raise RecordError(f"the game's variant is not one of {', '.join(VARIANTS)}, but {quoted(named)}")
    variants = [named.lower()] if named else likeliest_variants(start, variant)
    play = functools.partial(_play, moves)
    record = first_that_fits((Attempt(name, start, 1, play) for name in variants), wanted_plies)
    record.first, record.second, reason, detail = (_text(game, key) for key in ("first", "second", "reason", "detail"))
    if started := _STARTED.match(_text(game, "started")):
        record.tags["Date"] = ".".join(started.groups())
    if isinstance(game.get("game"), int):
        record.tags["Round"] = str(game["game"])
    if game.get("result") in RESULTS:
        record.ending.result, record.ending.reason, record.ending.comment = game["result"], reason, detail
    for ply, time, clock in zip(record.plies, _numbers(game, "times"), _numbers(game, "clocks"), strict=False):
        ply.time, ply.clock = time, clock
    for ply, score, depth in zip(record.plies, _numbers(game, "scores", -MATE), _numbers(game, "depths"), strict=False):
        ply.comment = "" if score is None else f"{format_score(min(score, MATE))}/{depth or 0}"
    if isinstance(opening_plies := game.get("opening_plies"), int):
        for ply in record.plies[: max(0, opening_plies)]:
            ply.comment = "book"
    return record


def _play(moves: list[object], builder: Builder) -> None:
    try:
        for move in moves:
            play_move(builder, str(move)[:100])
    except ValueError as error:
        raise RecordError(str(error)) from None


def _text(game: Mapping[str, Any], key: str) -> str:
    return value if isinstance(value := game.get(key), str) else ""


def _numbers(game: Mapping[str, Any], key: str, least: int = 0) -> Iterator[int | None]:
    """Yield for ever, since a list may be short or missing."""
    values = game.get(key)
    for value in values if isinstance(values, list) else []:
        yield value if isinstance(value, int) and least <= value < 10**12 else None
    while True:
        yield None
