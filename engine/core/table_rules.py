"""MORE10's moves as look-up tables over kinds, read off the move generator. Kinds count from 0 for an Uno."""

import cython

if not cython.compiled:
    from .constants import ALL_MOVES, KIND_MASK, MAX_MORE10_MOVES, MORE10_KING, MORE10_SQUARES
    from .encoding import destination_of, landing_piece, origin_of, piece_of
    from .intrinsics import Move, memset
    from .more10_position import More10Position, generate_more10, toggle_more10_piece

# By kind, origin and destination: a bit for each kind that the piece may become,
NEW_KINDS = cython.declare(cython.uchar[MORE10_SQUARES][MORE10_SQUARES][MORE10_KING])
# and one for each piece that it may capture there: four bits for its own side's kinds, then four for the enemy's.
VICTIMS = cython.declare(cython.uchar[MORE10_SQUARES][MORE10_SQUARES][MORE10_KING])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def kinds_on_arrival(kind: cython.int, origin: cython.int, destination: cython.int, victim: cython.int) -> cython.int:
    position = cython.declare(More10Position)
    memset(cython.address(position), 0, cython.sizeof(More10Position))
    toggle_more10_piece(cython.address(position), origin, piece_of(0, kind + 1))
    if victim:
        toggle_more10_piece(cython.address(position), destination, victim)
    # Without an enemy the game would be over. Nothing is in the way of a leap.
    bystander: cython.int = 0
    while bystander == origin or bystander == destination:  # noqa: SIM109
        bystander += 1
    toggle_more10_piece(cython.address(position), bystander, piece_of(1, MORE10_KING))
    moves = cython.declare(Move[MAX_MORE10_MOVES])
    kinds: cython.int = 0
    index: cython.int
    for index in range(generate_more10(cython.address(position), moves, ALL_MOVES)):
        if origin_of(moves[index]) == origin and destination_of(moves[index]) == destination:
            kinds |= 1 << (landing_piece(moves[index]) & KIND_MASK) - 1
    return kinds


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def prepare_table_rules() -> cython.void:
    kind: cython.int
    origin: cython.int
    destination: cython.int
    victim: cython.int
    for kind in range(MORE10_KING):
        for origin in range(MORE10_SQUARES):
            for destination in range(MORE10_SQUARES):
                if destination == origin:
                    continue
                NEW_KINDS[kind][origin][destination] = kinds_on_arrival(kind, origin, destination, 0)
                for victim in range(8):
                    if kinds_on_arrival(kind, origin, destination, piece_of(victim >> 2, (victim & 3) + 1)):
                        VICTIMS[kind][origin][destination] |= 1 << victim
