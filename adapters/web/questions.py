"""Reads the parts of a request, and refuses those that are missing or out of range."""

import json
from collections.abc import Mapping
from typing import TypeVar

from henka.engine import VARIANTS, Board

from .answers import Json, RequestError
from .board.moves import load_board

_Value = TypeVar("_Value")


def read_question(name: str, query: Mapping[str, str], body: bytes) -> Json:
    if name in ("file", "unpack"):  # the body is the file itself, in whatever encoding it was saved
        index = query.get("index", "")
        chosen = {"index": int(index)} if index.isdecimal() and len(index) < 10 else {}
        return {"content": body, "variant": query.get("variant"), **chosen}
    try:
        asked = json.loads(body)
    except (ValueError, RecursionError):
        asked = None
    if not isinstance(asked, dict):
        raise RequestError("the request is not a JSON object")
    return asked


def field(asked: object, name: str, kind: type[_Value], default: _Value | None = None) -> _Value:
    """Without a `default`, the field must be there."""
    value = asked.get(name) if isinstance(asked, dict) else None
    value = default if value is None else value
    if type(value) is not kind:
        raise RequestError(f"the request's {name} is missing or of the wrong type")
    return value


def number(asked: object, name: str, least: int, most: int) -> int:
    value = field(asked, name, int)
    if not least <= value <= most:
        raise RequestError(f"the request's {name} is not from {least} to {most}")
    return value


def pair(asked: object, name: str, kind: type[_Value]) -> list[_Value]:
    """Return a value for each side."""
    values = field(asked, name, list)
    if [type(value) for value in values] != [kind, kind]:
        raise RequestError(f"the request's {name} are not one for each side")
    return values


def variant_of(asked: object) -> str:
    variant = field(asked, "variant", str)
    if variant not in VARIANTS:
        raise RequestError(f"unknown game: choose from {', '.join(VARIANTS)}")
    return variant


def board_of(asked: Json) -> Board:
    return load_board(variant_of(asked), field(asked, "start", str), field(asked, "moves", list))
