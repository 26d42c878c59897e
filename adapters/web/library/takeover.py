"""Reads what version 1 of the page kept in the browser: one game and one analysis of each variant."""

import json
import time
from typing import NamedTuple

from henka.engine.variant import get_variant

from ..answers import Json
from ..board.moves import load_board
from ..questions import field, variant_of
from ..thinking.levels import LEVELS


class OldGame(NamedTuple):
    game: Json
    identity: str
    """The same wherever the same game was saved."""
    shown: list[str]
    """The moves up to the position that was on the board."""


def convert_saved(asked: Json) -> OldGame | None:
    """Return None for an untouched board. `view` is `play` or `analyse`, and `saved` the browser's entry."""
    variant, saved = variant_of(asked), field(asked, "saved", dict)
    start, moves = field(saved, "start", str, "startpos"), field(saved, "moves", list, [])
    board = load_board(variant, start, moves)
    ending = saved.get("ending") or ((outcome := board.outcome()) and outcome._asdict())
    if not moves and not ending and board.sfen() == get_variant(variant).start and not saved.get("mainLine"):
        return None
    game: Json = {"variant": variant, "start": board.root().sfen()}
    if field(asked, "view", str) == "play":
        game |= {"kind": "game", "nodes": _nodes([moves]), "end": len(moves), "ending": ending} | _seats(variant, saved)
    else:
        # While a side line was on the board, the line that it had left was set aside.
        main_line = field(field(saved, "mainLine", dict, saved), "moves", list, [])
        game |= {"kind": "analysis", "nodes": _nodes([main_line, moves]), "players": ["", ""], "levels": [0, 0]}
    shown = moves[: field(saved, "ply", int, len(moves))]
    return OldGame(game | {"date": time.strftime("%Y-%m-%d")}, f"version 1: {json.dumps(game)}", shown)


def _nodes(lines: list[list[object]]) -> list[Json]:
    indexes: dict[tuple[int, str], int] = {}
    for line in lines:
        parent = 0
        for move in line:
            parent = indexes.setdefault((parent, str(move)), len(indexes) + 1)
    return [{"parent": parent, "usi": move} for parent, move in indexes]


def _seats(variant: str, saved: Json) -> Json:
    """Level 0 was two people, and `side` the person's."""
    level = saved.get("level")
    level = level if type(level) is int and 0 <= level <= len(LEVELS) else 1
    if not level:
        return {"players": list(get_variant(variant).side_names), "levels": [0, 0]}
    order = -1 if saved.get("side") == 1 else 1
    return {"players": ["You", f"Henka ({LEVELS[level - 1].name})"][::order], "levels": [0, level][::order]}
