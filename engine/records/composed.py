"""A board for composed shogi problems that no game could reach, such as one with nine pawns on a file.

The core refuses such a position, on whose absence its move generator relies. The record is read all the same.
"""

import functools

from ..board import Board, Outcome
from ..errors import IllegalMoveError, InvalidPositionError
from ..games.shogi.notation import GEOMETRY, parse_up_to_piles
from ..notation import Setup, refuse_extra
from ..pieces import Piece, Side
from ..variant import get_variant
from .movement import JAPANESE_VARIANTS, SHOGI, SQUARES, broken_ban, is_attacked, is_pseudo_legal, origins
from .record import Record

_VARIANT = get_variant(SHOGI)
_NUMBERS = {piece: number for number, piece in GEOMETRY.numbered.items()}


class ComposedBoard:
    """Has as much of `Board` as records need. Moves are USI's text."""

    variant = SHOGI

    def __init__(self, position: str) -> None:
        setup, rest = parse_up_to_piles(SHOGI, position.split() or [""])
        refuse_extra(rest)
        # Promoted, the pieces that stand where they could not still count towards the set.
        promoted = {_NUMBERS[Piece(side, kind)]: _NUMBERS[Piece(side, "+" + kind)] for side in Side for kind in "PLN"}
        squares = bytes(promoted.get(piece, piece) for piece in setup.board)
        _VARIANT.read_position(_VARIANT.sfen(setup._replace(board=squares)))
        self._history = [setup]
        if self._is_in_check(self.turn.opponent):
            raise InvalidPositionError("the side not to move is in check")

    @property
    def turn(self) -> Side:
        return Side(self._history[-1].side)

    def ply(self) -> int:
        return self._history[-1].ply

    def piece_at(self, square: str) -> Piece | None:
        return GEOMETRY.numbered.get(self._history[-1].board[GEOMETRY.squares[square]])

    def hand(self, side: Side) -> dict[str, int]:
        counts = {kind: self._history[-1].hands[_NUMBERS[Piece(side, kind)]] for kind in _VARIANT.hand_kinds}
        return {kind: count for kind, count in counts.items() if count}

    def sfen(self) -> str:
        return _VARIANT.sfen(self._history[-1])

    def fen(self) -> str:
        return _VARIANT.fen(self._history[-1])

    def svg(self) -> str:
        from ..diagrams.picture import draw_position

        return draw_position(_VARIANT, self._history[-1])

    def is_check(self) -> bool:
        return self._is_in_check(self.turn)

    def outcome(self) -> Outcome | None:
        """Only the record says how it ends."""
        return None

    def push(self, move: str) -> None:
        if not self._is_legal(move) or self._mates_by_pawn_drop(move):
            raise IllegalMoveError(f"illegal move {move} in {self.sfen()}")
        self._history.append(self._after(move))

    def pop(self) -> None:
        self._history.pop()

    def _is_legal(self, move: str) -> bool:
        if move[4:] not in ("", "+") or not is_pseudo_legal(self, move) or broken_ban(self, move):
            return False
        self._history.append(self._after(move))
        is_safe = not self._is_in_check(self.turn.opponent)
        self.pop()
        return is_safe

    def _mates_by_pawn_drop(self, move: str) -> bool:
        if not move.startswith("P*"):
            return False
        self._history.append(self._after(move))
        side, king = self.turn, self._king(self.turn)
        # A pawn's check cannot be blocked, so only a capture or a king's step answers it.
        answers = [origin + move[2:] for kind in _VARIANT.piece_names for origin in origins(self, side, kind, move[2:])]
        answers += [answer + "+" for answer in answers] + [f"{king}{square}" for square in SQUARES if king]
        is_mate = self.is_check() and not any(map(self._is_legal, answers))
        self.pop()
        return is_mate

    def _after(self, move: str) -> Setup:
        setup, side = self._history[-1], self.turn
        squares, hands = bytearray(setup.board), bytearray(setup.hands)
        if piece := move[1] != "*" and self.piece_at(move[:2]):
            squares[GEOMETRY.squares[move[:2]]] = 0
            landing = _NUMBERS[Piece(side, move[4:] + piece.kind)]
        else:
            landing = _NUMBERS[Piece(side, move[0])]
            hands[landing] -= 1
        if victim := self.piece_at(move[2:4]):
            hands[_NUMBERS[Piece(side, victim.kind[-1])]] += 1
        squares[GEOMETRY.squares[move[2:4]]] = landing
        return setup._replace(board=bytes(squares), hands=bytes(hands), side=side.opponent, ply=setup.ply + 1)

    def _king(self, side: Side) -> str | None:
        square = self._history[-1].board.find(_NUMBERS[Piece(side, "K")])
        return SQUARES[square] if square >= 0 else None

    def _is_in_check(self, side: Side) -> bool:
        king = self._king(side)
        return king is not None and is_attacked(self, king, side.opponent)


AnyBoard = Board | ComposedBoard


def open_board(variant: str, position: str) -> tuple[AnyBoard, str]:
    """Return a new board, and its SFEN."""
    try:
        board, sfen = _parsed(variant, position)
    except InvalidPositionError:
        if variant not in JAPANESE_VARIANTS:
            raise
    else:
        return board.copy(), sfen
    composed = ComposedBoard(position)
    return composed, composed.sfen()


def last_board(record: Record) -> AnyBoard:
    board, _ = open_board(record.variant, record.start)
    for move in record.moves:
        board.push(move)
    return board


@functools.lru_cache(maxsize=32)
def _parsed(variant: str, position: str) -> tuple[Board, str]:
    """Most games of a file begin alike, and reading a position costs as much as twenty moves."""
    board = Board(variant, position)
    return board, board.sfen()
