"""A game as the statistics keep it. Its moves are a digest, so that 100,000 take little memory."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple, Self

from henka.adapters.match.game.record import RESULTS, GameRecord
from henka.engine.variant import VARIANTS, get_variant

from .effort import Effort

_HALF_POINTS = dict(zip(RESULTS, (2, 0, 1), strict=True))


class Moves(NamedTuple):
    variant: str
    start: str
    opening: str  # its moves, with spaces between them
    plies: int
    whole: bytes  # a digest of all the moves
    played: bytes  # and of those after the opening

    @classmethod
    def of(cls, variant: str, start: str, moves: Sequence[str], opening_plies: int) -> Self:
        opening, played = " ".join(moves[:opening_plies]), " ".join(moves[opening_plies:])
        return cls(variant, start, opening, len(moves), _digest(f"{opening} {played}".strip()), _digest(played))


class CountedGame(NamedTuple):
    game: int
    first: str
    second: str
    result: str
    reason: str
    moves: Moves
    # For the first player and the second.
    time_used: Sequence[float] = (0, 0)
    efforts: tuple[Effort, Effort] = (Effort(), Effort())

    @classmethod
    def of(cls, record: GameRecord) -> Self:
        """A journal's damaged notes on the moves spoil only the figures that are made of them."""
        opening_plies = record.opening_plies if isinstance(record.opening_plies, int) else 0
        try:
            moves = Moves.of(record.variant, record.start, record.moves, opening_plies)
        except TypeError:
            raise ValueError("its 'moves' are not all text") from None
        second_begins = second_player_begins(record.variant, record.start)
        efforts = _effort(record, second_begins), _effort(record, not second_begins)
        heading = record.game, record.first, record.second, record.result, record.reason
        return cls(*heading, moves, record.time_used, efforts)

    @property
    def half_points(self) -> int:
        """The first player's."""
        return _HALF_POINTS[self.result]


def _effort(record: GameRecord, first_move: int) -> Effort:
    own = slice(first_move, None, 2)
    try:
        return Effort.of(record.depths[own], record.times[own], record.nodes[own], record.clocks[own])
    except (TypeError, LookupError):
        return Effort()


def second_player_begins(variant: str, start: str) -> bool:
    is_sfen = variant in VARIANTS and get_variant(variant).has_sfen
    return start.split()[1:2] == ["w" if is_sfen else "b"]


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=12).digest()
