"""How moves, pieces, hands and hash keys are packed. Shared by all games."""

from cython import bint, cast, declare, int as i32, typedef, ulonglong as u64, void

from henka.engine.core.constants import ORIGIN_SHIFT, PIECE_SHIFT, PIECES, SIDE_SHIFT, SQUARES
from henka.engine.core.native import Key, Move, native, native_inline

# Array types read inside out: Key[SQUARES][PIECES] is indexed [piece][square].
SQUARE_KEYS = declare(Key[SQUARES][PIECES])
HAND_KEYS = declare(Key[PIECES])
PILE_KEYS = declare(Key[PIECES])

# One byte for each kind that can be held. Hands and piles are both tallies.
Tally = typedef(u64)


@native_inline
def destination_of(move: Move) -> i32:
    return move & 255


@native_inline
def origin_of(move: Move) -> i32:
    return (move >> ORIGIN_SHIFT) & 255


@native_inline
def landing_piece(move: Move) -> i32:
    return (move >> PIECE_SHIFT) & 255


@native_inline
def move_stem(origin: i32, piece: i32) -> Move:
    """Return a move that lacks only its destination and flags."""
    return origin << ORIGIN_SHIFT | piece << PIECE_SHIFT


@native_inline
def piece_of(side: i32, kind: i32) -> i32:
    return side << SIDE_SHIFT | kind


@native_inline
def one_of(kind: i32) -> Tally:
    return cast(Tally, 1) << (8 * (kind - 1))


@native_inline
def count_of(tally: Tally, kind: i32) -> i32:
    return (tally >> (8 * (kind - 1))) & 255


@native_inline
def includes(tally: Tally, other: Tally) -> bint:
    """No count reaches 128, so one that falls short sets its top bit."""
    return cast(Tally, tally) - other & cast(Tally, 0x8080808080808080) == 0


@native_inline
def kinds_in(tally: Tally) -> i32:
    """Return the kinds that a tally has, each as bit `kind`. The product gathers the top bit of every byte."""
    tops: Tally = tally + cast(Tally, 0x7F7F7F7F7F7F7F7F) & cast(Tally, 0x8080808080808080)
    return tops * cast(Tally, 0x0002040810204081) >> 56 << 1


@native
def scramble(seed: Key) -> Key:
    """Map a number to a well-mixed one, with SplitMix64's constants."""
    bits: Key = (seed + 1) * cast(Key, 0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> 30) * cast(Key, 0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> 27) * cast(Key, 0x94D049BB133111EB)
    return bits ^ bits >> 31


@native_inline
def turn_key() -> Key:
    """Return what the second player's turn adds to a key."""
    return cast(Key, 0xA3C59AC2F1B7D84D)


@native
def prepare_keys() -> void:
    piece: i32
    square: i32
    for piece in range(PIECES):
        HAND_KEYS[piece] = scramble(128 * piece + 100)
        PILE_KEYS[piece] = scramble(128 * piece + 101)
        for square in range(SQUARES):
            SQUARE_KEYS[piece][square] = scramble(128 * piece + square)
