"""Which pieces give check, and which tiles let a blank do so."""

from henka.engine import Board, Piece

from .probes import probe, symbol


def find_checkers(board: Board) -> dict[str, list[str]]:
    """Return the UCI square of each checking piece, with the tiles by which it checks if it is a blank."""
    if not board.is_check():
        return {}
    pieces, defender = board.piece_map(), board.turn
    king = next(square for square, piece in pieces.items() if piece == (defender, "K"))
    checkers = {}
    for square, piece in pieces.items():
        if piece.side == defender:
            continue
        # Each suspect is tried alone with the king. A promoted pawn may stand anywhere, so it serves as the shield.
        alone = {other: Piece(defender, "+P") for other in _between(square, king) if other in pieces}
        alone |= {king: pieces[king], square: piece}
        if piece.kind == "U":
            piles = {tile: symbol(Piece(piece.side, tile)) for tile in board.pile(piece.side)}
            if tiles := [tile for tile, pile in piles.items() if probe("bario", alone, defender, pile).is_check()]:
                checkers[square] = tiles
        elif piece.kind != "K" and probe("shogi", alone, defender).is_check():
            checkers[square] = []
    return checkers


def _between(one: str, other: str) -> list[str]:
    across, along = ord(other[0]) - ord(one[0]), int(other[1]) - int(one[1])
    if across and along and abs(across) != abs(along):
        return []
    steps = max(abs(across), abs(along))
    return [
        f"{chr(ord(one[0]) + across // steps * step)}{int(one[1]) + along // steps * step}" for step in range(1, steps)
    ]
