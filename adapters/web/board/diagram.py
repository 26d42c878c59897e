"""A position as a picture to take away."""

from ..answers import Json
from ..questions import board_of, field, pair


def draw_diagram(asked: Json) -> Json:
    flipped, kanji = (field(asked, name, bool, False) for name in ("flipped", "kanji"))
    return {"svg": board_of(asked).svg(flipped=flipped, kanji=kanji, names=pair(asked, "players", str))}
