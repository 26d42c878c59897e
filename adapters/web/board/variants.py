"""What the page is told of each game."""

from functools import cache
from pathlib import Path

from henka.engine import Board
from henka.engine.network import USUAL_LEAD
from henka.engine.records.writing import FORMAT_OF_SUFFIX, FORMATS
from henka.engine.variant import get_variant

from ..answers import Json
from .moves import has_japanese_notation

ASSETS = Path(__file__).parent.with_name("assets")
_PREFERRED_FORMATS = ("kif", "kifu", "pgn", "ki2", "ki2u", "csa", "usi")


@cache
def describe_variant(name: str) -> Json:
    """A game without a look of its own is drawn with plain pieces."""
    variant = get_variant(name)
    return {
        "name": name,
        "title": variant.title,
        "sides": variant.side_names,
        "files": list(variant.files),
        "ranks": list(variant.ranks),
        "pieces": dict(variant.piece_names),
        "hand": list(variant.hand_kinds),
        "pile": list(variant.pile_kinds),
        "start": variant.start,
        "handicaps": [
            {"title": handicap.capitalize(), "start": start, "turn": Board(name, start).turn}
            for handicap, start in variant.handicaps.items()
        ],
        "formats": [each for each in _PREFERRED_FORMATS if name in FORMATS[FORMAT_OF_SUFFIX[f".{each}"]].variants],
        "hasJapaneseNotation": has_japanese_notation(name),
        "repetitionLimit": variant.repetition_limit,
        "chanceScale": USUAL_LEAD,
        "hasTablebase": variant.has_tablebase,
        "hasLook": (ASSETS / "games" / name / "index.js").is_file(),
        **variant.piece_guide()._asdict(),
    }
