"""Why a piece cannot move, or not to some square. The engine's rules are asked about the position without a king."""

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


def find_barrier(board: Board, place: str, target: str) -> str | None:
    """Return None if the piece simply does not move that way."""
    variant, pieces = get_variant(board.variant), board.piece_map()
    squares = {variant.usi_square(square): square for square in pieces}
    if place.startswith("*"):
        kind = place[1:]
        cause = kind in board.hand(board.turn) and target not in squares and _drop_cause(board, f"{kind}*{target}")
        return f"the {variant.piece_names[kind]} cannot be dropped on {target}: {cause}" if cause else None
    origin = squares.get(place)
    if origin is None or pieces[origin].side != board.turn or describe_variant(board.variant)["captures"]:
        return None
    if pieces[origin].kind == _KING:
        is_beside = len(target) == len(place) and all(
            abs(ord(a) - ord(b)) <= 1 for a, b in zip(place, target, strict=True)
        )
        cause = is_beside and "it would be in check there"
    else:
        moves = [
            move for move in _moves_but_for_the_king(board, origin) if variant.usi_square(move.to_square) == target
        ]
        cause = bool(moves) and _exposure(board, moves[0], "that does not stop the check")
    return f"the {variant.piece_names[pieces[origin].kind]} cannot go to {target}: {cause}" if cause else None


def _drop_cause(board: Board, drop: str) -> str:
    if not _rearranged(board, {}, board.turn).is_legal(drop):
        return "it could never move from there"
    if not _without_kings(board, *Side).is_legal(drop):
        return "a side may not have two unpromoted pawns on one file"
    if not (kingless := _without_kings(board, board.turn)).is_legal(drop):
        return "a dropped pawn may not give checkmate"
    return _exposure(board, kingless.parse_move(drop), "that does not stop the check")


def _cause(board: Board, square: str) -> str:
    pieces = board.piece_map()
    kind = pieces[square].kind
    if kind == _KING:
        return "every square beside it is attacked, or holds one of its own side"
    # A piece with no moves of its own takes them from the pile.
    borrows_moves = kind not in describe_variant(board.variant)["steps"]
    if borrows_moves and not board.pile(board.turn):
        return "its pile is empty, so there is no tile for it to take"
    moves = _moves_but_for_the_king(board, square)
    if not moves:
        return "no tile in the pile has a move from there" if borrows_moves else "its way is blocked"
    return _exposure(board, moves[0], "none of its moves stops the check")


def _kings(board: Board, *sides: Side) -> dict[str, Piece]:
    return {name: piece for name, piece in board.piece_map().items() if piece.kind == _KING and piece.side in sides}


def _without_kings(board: Board, *sides: Side) -> Board:
    kings = _kings(board, *sides)
    return _rearranged(board, {name: each for name, each in board.piece_map().items() if name not in kings}, board.turn)


def _moves_but_for_the_king(board: Board, square: str) -> list[Move]:
    kings = _kings(board, board.turn)
    return [
        move
        for move in _without_kings(board, board.turn).legal_moves
        if move.from_square == square and not any(_lies_on(move, king) for king in kings)
    ]


def _exposure(board: Board, move: Move, if_in_check: str) -> str:
    if board.is_check():
        return if_in_check
    kingless = _without_kings(board, board.turn)
    resets = kingless.causes_reset(move)
    kingless.push(move)
    exposure = f"the king would be in check{_checker(kingless, _kings(board, board.turn), board.turn)}"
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
