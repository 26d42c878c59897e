"""What the page is told of each game."""

from functools import cache
from pathlib import Path

from henka.engine.variant import get_variant

from ..answers import Json

ASSETS = Path(__file__).parent.with_name("assets")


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
        "repetitionLimit": variant.final_occurrence,
        "hasTablebase": variant.has_tablebase,
        "hasLook": (ASSETS / "games" / name / "index.js").is_file(),
        **variant.piece_guide()._asdict(),
    }
