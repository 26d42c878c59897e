"""How moves, pieces, hands and hash keys are packed. Shared by all games."""

import cython

if not cython.compiled:
    from .constants import ORIGIN_SHIFT, PIECE_SHIFT, PIECES, SIDE_SHIFT, SQUARES
    from .intrinsics import Key, Move

# Array types read inside out: Key[SQUARES][PIECES] is indexed [piece][square].
SQUARE_KEYS = cython.declare(Key[SQUARES][PIECES])
HAND_KEYS = cython.declare(Key[PIECES])
PILE_KEYS = cython.declare(Key[PIECES])

# One byte for each kind from PAWN to BLANK. Hands and piles are both tallies.
Tally = cython.typedef(cython.ulonglong)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def destination_of(move: Move) -> cython.int:
    return move & 255


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def origin_of(move: Move) -> cython.int:
    return (move >> ORIGIN_SHIFT) & 255


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def landing_piece(move: Move) -> cython.int:
    return (move >> PIECE_SHIFT) & 255


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def move_stem(origin: cython.int, piece: cython.int) -> Move:
    """Return a move that lacks only its destination and flags."""
    return origin << ORIGIN_SHIFT | piece << PIECE_SHIFT


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def piece_of(side: cython.int, kind: cython.int) -> cython.int:
    return side << SIDE_SHIFT | kind


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def one_of(kind: cython.int) -> Tally:
    return cython.cast(Tally, 1) << (8 * (kind - 1))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def count_of(tally: Tally, kind: cython.int) -> cython.int:
    return (tally >> (8 * (kind - 1))) & 255


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def scramble(seed: Key) -> Key:
    """Map a number to a well-mixed one, with SplitMix64's constants."""
    bits: Key = (seed + 1) * cython.cast(Key, 0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> 30) * cython.cast(Key, 0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> 27) * cython.cast(Key, 0x94D049BB133111EB)
    return bits ^ bits >> 31


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def turn_key() -> Key:
    """Return what the second player's turn adds to a key."""
    return cython.cast(Key, 0xA3C59AC2F1B7D84D)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def prepare_keys() -> cython.void:
    piece: cython.int
    square: cython.int
    for piece in range(PIECES):
        HAND_KEYS[piece] = scramble(128 * piece + 100)
        PILE_KEYS[piece] = scramble(128 * piece + 101)
        for square in range(SQUARES):
            SQUARE_KEYS[piece][square] = scramble(128 * piece + square)
