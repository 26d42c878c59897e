"""What the policy learns from: the positions in which a search chose a quiet move."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..board import Board
from ..core import quiet_move_features, recorded_move
from ..core.constants import NO_MOVE, PROVEN, QUIET_MOVES
from ..games.shogi.core.constants import CLASS_FEATURES, FEATURES_PER_MOVE
from .played_game import PlayedGame

__all__ = ["CLASS_FEATURES", "FEATURES_PER_MOVE", "Choice", "choices_in"]

# Any move may be played in a position that is lost by more than this.
_HOPELESS = -3000


class Choice(NamedTuple):
    features: bytes
    """Those of each quiet move, in 32 bits."""
    moves: int
    played: int


def choices_in(variant: str, games: Iterable[PlayedGame]) -> Iterator[Choice]:
    for played in games:
        game, last = Board(variant)._game, NO_MOVE
        for packed, score in zip(played.moves, played.scores, strict=True):
            move, quiets = recorded_move(game, packed), game.legal_moves(QUIET_MOVES)
            if _HOPELESS < score < PROVEN and move in quiets:
                yield Choice(quiet_move_features(game, last), len(quiets), quiets.index(move))
            game.push(move)
            last = move
