"""Reads whatever a person pastes: a position, moves, a `position` command, a game in PGN or a line of games.jsonl."""

import json
import re
from collections.abc import Sequence
from itertools import dropwhile

from henka.engine import VARIANTS
from henka.engine.variant import get_variant, likeliest_variants

from ..answers import Json, RequestError
from .moves import load_board, notes_of_game

_TAG = re.compile(r'\[\s*(\w{3,})\s+"((?:[^"\\\n]|\\.)*)"\s*\]')
_TYPOGRAPHY = str.maketrans("\r\u2013\u2014\u2212\u201c\u201d", '\n---""', "\ufeff\u200b")
_DRAWN_POSITION = re.compile(r"^ *S?[Ff]en: (.*)\s+Key: ", re.MULTILINE)  # in the output of the engine's `d`
_RECORD = re.compile(r'\{\s*"')
_REMARK = re.compile(r"\{[^{}]*\}|[;#].*")
_RESULT = re.compile(r"(?<!\S)(?:1-0|0-1|1/2-1/2|\*)(?!\S)")
_MOVE_NUMBER = re.compile(r"^\d+(?:\.+|$)")
_SQUARE = "[1-9][a-i]|[a-i][1-9]"
_MOVE = re.compile(rf"(?:{_SQUARE}|[A-Z][*@])(?:{_SQUARE}).?")
_LABEL = re.compile(rf"\+?[A-Z]({_SQUARE})[-x]({_SQUARE})=?(.?)")  # as the page's move list shows a move
_KEYWORDS = ("position", "sfen", "fen")
# What follows the last move in a USI log.
_ENDINGS = ("resign", "win")


def read_pasted(text: str, variant: str) -> Json:
    """Text that does not fit `variant` is tried as the other games. If none fits, the likeliest one's fault is told."""
    text = text.translate(_TYPOGRAPHY).strip()
    if drawn := _DRAWN_POSITION.search(text):
        text = drawn[1]
    named, start, moves = _read_record(text) if _RECORD.match(text) else _read_text(text.strip('"'))
    if named is not None and named.lower() not in VARIANTS:
        raise RequestError(f"the game's variant is not one of {', '.join(VARIANTS)}")
    if start is None and not moves:
        raise RequestError("there is no position and no move in the text")
    faults = []
    for candidate in [named.lower()] if named else likeliest_variants(start or "", variant):
        try:
            board = load_board(candidate, start or "startpos", moves)
        except RequestError as fault:
            faults.append(fault)
        else:
            return {"variant": candidate, "start": board.root().sfen(), "notes": notes_of_game(board)}
    raise max(faults, key=_moves_accepted)


def _moves_accepted(fault: RequestError) -> int:
    found = re.match(r"move (\d+):", str(fault))
    return int(found[1]) if found else 0


def _read_record(text: str) -> tuple[str | None, str | None, Sequence[object]]:
    try:
        record, _ = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError):
        raise RequestError("the text starts like a line of games.jsonl, but is not whole JSON") from None
    variant, start, moves = record.get("variant"), record.get("start"), record.get("moves")
    if not (isinstance(variant, str | None) and isinstance(start, str) and isinstance(moves, list)):
        raise RequestError("a line of games.jsonl needs a start and a list of moves")
    return variant, start, moves


def _read_text(text: str) -> tuple[str | None, str | None, Sequence[object]]:
    tags: dict[str, str] = {}

    def take_tag(found: re.Match[str]) -> str:
        tags.setdefault(found[1].lower(), found[2])
        return " "

    # Of several games, the first is read.
    first_game = _RESULT.split(_REMARK.sub(" ", _TAG.sub(take_tag, text)), maxsplit=1)[0]
    words = first_game.replace(",", " ").split()
    words = list(dropwhile(lambda word: word.lower().rstrip(":") in _KEYWORDS, words))
    if words and words[-1] in _ENDINGS:
        del words[-1]
    split = _length_of_position(words)
    moves = [_plain_move(word) for word in words[split:] if word != "moves"]
    return tags.get("variant"), " ".join(words[:split]) or tags.get("fen"), list(filter(None, moves))


def _length_of_position(words: list[str]) -> int:
    if "moves" in words:
        return words.index("moves")
    if not words or "/" not in words[0]:
        return int(words[:1] == ["startpos"])
    # Hands and piles such as `2b2g` look like moves, so the search starts after them.
    has_piles = any(variant.pile_kinds and variant.resembles(words[0]) for variant in map(get_variant, VARIANTS))
    fields = (7 if "[" in words[0] else 5) if has_piles else 3
    following = (index for index, word in enumerate(words) if index >= fields and _is_move_or_number(word))
    return next(following, len(words))


def _is_move_or_number(word: str) -> bool:
    return word.endswith(".") or bool(_MOVE.fullmatch(_plain_move(word)))


def _plain_move(word: str) -> str:
    word = _MOVE_NUMBER.sub("", word).rstrip("!?")
    found = _LABEL.fullmatch(word)
    return "".join(found.groups()) if found else word
