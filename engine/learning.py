"""Positions and moves as numbers, and self-play games to learn from. Only this module of the engine needs NumPy."""

import functools
import itertools
import operator
import os
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .board import Board, Outcome
from .core import Tensors, recorded_move
from .core.constants import NO_SCORE, NO_SQUARE, PROMOTION_DETAIL, SECOND_SIDE
from .errors import IllegalMoveError
from .moves import Move
from .pieces import Side
from .searching.analysis import Score, score_from_core
from .training.game_file import GameFileError, GameReader
from .training.played_game import PlayedGame, unpack_games
from .variant import Variant, get_variant

__all__ = ["SelfPlayGame", "action", "action_count", "legal_mask", "move_of", "plane_names", "planes", "read_games"]

_PLACES = ("", " in hand", " in pile")
_VALUE, _FLAG = np.dtype(np.float32), np.dtype(np.bool_)


class _Encoding:
    """What the planes and actions of one game mean."""

    def __init__(self, variant: Variant) -> None:
        geometry = variant.geometry
        pieces = [
            (place, side, kind)
            for place, kinds in enumerate((variant.piece_names, variant.hand_kinds, variant.pile_kinds))
            for side in Side
            for kind in kinds
        ]
        self.plane_names = [f"{('own', 'enemy')[side]} {kind}{_PLACES[place]}" for place, side, kind in pieces]
        self.plane_names += ["repetitions", "second player"]
        ranks, files = len(geometry.rows), len(geometry.rows[0])
        self.shape = len(self.plane_names), ranks, files

        classes = variant.move_classes()
        self.action_count = len(classes) * ranks * files
        numbers = {direction: number for number, direction in enumerate(dict(classes), 1)}
        directions = {(NO_SQUARE, cell): numbers.get(None, 0) for cell in range(ranks * files)}
        for first, last in itertools.permutations(range(ranks * files), 2):
            step = last % files - first % files, first // files - last // files
            directions[first, last] = numbers.get(variant.direction(step), 0)
        details = {"": 0, "+": PROMOTION_DETAIL, **geometry.pieces}
        self.tensors: Tensors = Tensors(
            [square for row in geometry.rows for square in row],
            {(place, side * SECOND_SIDE + details[kind]): plane for plane, (place, side, kind) in enumerate(pieces)},
            directions,
            {(numbers[direction], details[detail]): number for number, (direction, detail) in enumerate(classes)},
        )


_encoding = functools.cache(_Encoding)


def _encoding_of(board: Board) -> _Encoding:
    if not isinstance(board, Board):
        raise TypeError(f"a board is a Board, not {type(board).__name__}")
    return _encoding(board._variant)


def plane_names(variant: str) -> list[str]:
    """Return what each plane holds, such as "own P" or "enemy R in hand"."""
    return list(_encoding(get_variant(variant)).plane_names)


def planes(board: Board, side: Side | None = None) -> NDArray[np.float32]:
    """Return a new array by plane, rank and file, as the side to move sees the board from its bottom, or `side`."""
    encoding = _encoding_of(board)
    array = np.empty(encoding.shape, _VALUE)
    encoding.tensors.write_planes(board._game, array, board._game.side() if side is None else Side(side))
    return array


def action_count(variant: str) -> int:
    return _encoding(get_variant(variant)).action_count


def action(board: Board, move: Move | str) -> int:
    """Return the number of a legal move, as the side to move sees it."""
    number = _encoding_of(board).tensors.action(board._game, board._pattern(move))
    if number < 0:
        raise board._illegal(move)
    return number


def move_of(board: Board, action: int) -> Move:
    """Return the legal move that has this number, or raise IllegalMoveError."""
    encoding, number = _encoding_of(board), operator.index(action)
    if not 0 <= number < encoding.action_count:
        raise IllegalMoveError(f"an action of {board.variant} is from 0 to {encoding.action_count - 1}, not {number}")
    if not (code := encoding.tensors.move(board._game, number)):
        raise IllegalMoveError(f"illegal action {number} in {board.sfen()}")
    return board._move(code)


def legal_mask(board: Board) -> NDArray[np.bool_]:
    """Return a new array that is true at the action of each legal move."""
    encoding = _encoding_of(board)
    mask = np.empty(encoding.action_count, _FLAG)
    encoding.tensors.write_mask(board._game, mask)
    return mask


class SelfPlayGame(NamedTuple):
    """A game from the start position."""

    variant: str
    moves: tuple[Move, ...]
    scores: tuple[Score | None, ...]
    """For the side to move, before each move. None marks a move that was not searched."""
    outcome: Outcome

    def positions(self) -> Iterator[tuple[Board, Move, Score]]:
        """Yield each position that was searched, on a board of its own, with the move played and the score."""
        board = Board(self.variant)
        for move, score in zip(self.moves, self.scores, strict=True):
            if score is not None:
                yield board.copy(), move, score
            board.push(move)


def read_games(path: str | os.PathLike[str]) -> Iterator[SelfPlayGame]:
    """Yield the games of a file that `henka train selfplay` wrote. Raise ValueError if it is missing or damaged."""
    return _games_of(GameReader(Path(path).expanduser()))


def _games_of(reader: GameReader) -> Iterator[SelfPlayGame]:
    for batch in reader.batches():
        try:
            games = [_replayed(reader.config.variant, played) for played in unpack_games(batch.packed)]
        except (ValueError, LookupError, struct.error) as fault:
            raise GameFileError(f"{reader.path} is damaged in batch {batch.number}: {fault}") from None
        yield from games


def _replayed(variant: str, played: PlayedGame) -> SelfPlayGame:
    board = Board(variant)
    for move in played.moves:
        board.push(board._move(recorded_move(board._game, move)))
    scores = tuple(None if score == NO_SCORE else score_from_core(score) for score in played.scores)
    winner = (Side.SECOND, None, Side.FIRST)[played.half_points]
    return SelfPlayGame(variant, tuple(board.move_stack), scores, Outcome(winner, played.ending))
