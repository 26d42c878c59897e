"""Games and moves in the page's terms. Squares have their USI names."""

from collections.abc import Sequence

from henka.engine import Board, Move, Piece
from henka.engine.records import FORMATS, japanese_move
from henka.engine.variant import get_variant

from ..answers import Json, RequestError


def load_board(variant: str, start: str, moves: Sequence[object]) -> Board:
    try:
        board = Board(variant, start)
    except ValueError as error:
        raise RequestError(str(error)) from None
    for number, text in enumerate(moves, 1):
        try:
            board.push(str(text))
        except ValueError as error:
            raise RequestError(f"move {number}: {error}") from None
    return board


def has_japanese_notation(variant: str) -> bool:
    return variant in FORMATS["ki2"].variants


def describe_move(board: Board, move: Move) -> Json:
    name = get_variant(board.variant).usi_square
    return {
        "usi": move.usi(),
        "from": move.from_square and name(move.from_square),
        "to": name(move.to_square),
        "drop": move.drop,
        "promotion": move.promotion,
        "becomes": move.becomes,
    }


def play_and_note(board: Board, move: Move) -> Json:
    """Play a legal move, and return what a move list and an animation need to know of it."""
    note = describe_move(board, move)
    pieces, side, resets = board.piece_map(), board.turn, board.causes_reset(move)
    kind = pieces.pop(move.from_square).kind if move.from_square else str(move.drop)
    note["label"] = board.readable(move)
    if has_japanese_notation(board.variant):
        note["japanese"] = japanese_move(board, move)
    board.push(move)
    lifted = []
    if resets:
        pieces[move.to_square] = Piece(side, move.becomes or "+" * move.promotion + kind)
        after = board.piece_map()
        lifted = [
            {"square": get_variant(board.variant).usi_square(square), "side": piece.side, "kind": piece.kind}
            for square, piece in pieces.items()
            if after[square] != piece
        ]
    return note | {"side": side, "kind": kind, "reset": lifted}


def notes_of_game(board: Board) -> list[Json]:
    replayed = board.root()
    return [play_and_note(replayed, move) for move in board.move_stack]
