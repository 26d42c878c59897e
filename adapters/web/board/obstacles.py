"""Why a piece has no legal move. The engine's rules are asked about the same position without the mover's king."""

from collections.abc import Mapping

from henka.engine import Board, InvalidPositionError, Move, Piece, Side
from henka.engine.variant import get_variant

from ..answers import RequestError
from .variants import describe_variant

_KING = "K"


def find_obstacle(board: Board, place: str) -> str:
    """`place` is a square in USI's spelling, or a kind in hand such as `*P`."""
    variant, pieces = get_variant(board.variant), board.piece_map()
    if place.startswith("*") and place[1:] in board.hand(board.turn):
        cause = "no drop stops the check" if board.is_check() else "the rules leave no square for it"
        return f"the {variant.piece_names[place[1:]]} cannot be dropped: {cause}"
    square = next((square for square in pieces if variant.usi_square(square) == place), None)
    if square is None or pieces[square].side != board.turn:
        raise RequestError("the side to move has no piece there")
    return f"the {variant.piece_names[pieces[square].kind]} on {place} cannot move: {_cause(board, square)}"


def _cause(board: Board, square: str) -> str:
    pieces = board.piece_map()
    kind = pieces[square].kind
    if kind == _KING:
        return "every square beside it is attacked, or holds one of its own side"
    # A piece with no moves of its own takes them from the pile.
    borrows_moves = kind not in describe_variant(board.variant)["steps"]
    if borrows_moves and not board.pile(board.turn):
        return "its pile is empty, so there is no tile for it to take"
    kings = {name: piece for name, piece in pieces.items() if piece == (board.turn, _KING)}
    kingless = _rearranged(board, {name: piece for name, piece in pieces.items() if name not in kings}, board.turn)
    moves = [
        move
        for move in kingless.legal_moves
        if move.from_square == square and not any(_lies_on(move, king) for king in kings)
    ]
    if not moves:
        return "no tile in the pile has a move from there" if borrows_moves else "its way is blocked"
    if board.is_check():
        return "none of its moves stops the check"
    resets = kingless.causes_reset(moves[0])
    kingless.push(moves[0])
    exposure = f"the king would be in check{_checker(kingless, kings, board.turn)}"
    return f"that causes a reset, after which {exposure}" if resets else exposure


def _rearranged(board: Board, pieces: Mapping[str, Piece], turn: Side) -> Board:
    hands, piles = [board.hand(side) for side in Side], [board.pile(side) for side in Side]
    return Board(board.variant, get_variant(board.variant).compose(pieces, turn, hands, piles))


def _lies_on(move: Move, square: str) -> bool:
    """Tell whether a move ends on a square, or slides through it."""
    origin, middle, end = (
        complex(ord(name[0]), int(name[1:])) for name in (str(move.from_square), square, move.to_square)
    )
    return abs(abs(middle - origin) + abs(end - middle) - abs(end - origin)) < 1e-9


def _checker(kingless: Board, kings: Mapping[str, Piece], mover: Side) -> str:
    variant = get_variant(kingless.variant)
    try:
        board = _rearranged(kingless, {**kingless.piece_map(), **kings}, mover)
    except InvalidPositionError:  # the move gives check as well
        return ""
    for square in board.checkers():
        tiles = " or ".join(variant.piece_names[tile] for tile in variant.checking_tiles(board, square))
        name = variant.piece_names[board.piece_map()[square].kind]
        return f" from the {name} on {variant.usi_square(square)}" + (tiles and f", which could be a {tiles}")
    return ""
