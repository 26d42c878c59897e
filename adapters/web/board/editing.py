"""Spells a position that a person has set up, and says why it cannot occur."""

from henka.engine import Board, InvalidPositionError, Piece, Side
from henka.engine.variant import get_variant

from ..answers import Json, RequestError
from ..questions import field, number, pair, variant_of

_MOST_OF_A_KIND = 99


def judge_setup(asked: Json) -> Json:
    variant = get_variant(variant_of(asked))
    pieces = {
        square: Piece(Side(number(piece, "side", 0, 1)), field(piece, "kind", str))
        for square, piece in field(asked, "pieces", dict).items()
    }
    hands, piles = (
        [{kind: number(counts, kind, 0, _MOST_OF_A_KIND) for kind in counts} for counts in pair(asked, name, dict)]
        for name in ("hands", "piles")
    )
    try:
        text = variant.compose(pieces, Side(number(asked, "turn", 0, 1)), hands, piles)
    except LookupError:
        raise RequestError(f"the request has a square or a piece that {variant.title} lacks") from None
    try:
        return {"text": text, "isOver": bool(Board(variant.name, text).outcome())}
    except InvalidPositionError as error:
        fault = str(error)
    for side, name in zip(Side, variant.side_names, strict=True):
        fault = fault.replace(f"the {side.name.lower()} player", name)
    return {"text": text, "fault": fault}
