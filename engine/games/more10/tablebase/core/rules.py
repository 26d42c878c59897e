"""MORE10's moves as look-up tables over kinds, read off the move generator. Kinds count from 0 for an Uno."""

from cython import address, declare, int as i32, sizeof, uchar as u8, void

from henka.engine.core.constants import ALL_MOVES, KIND_MASK
from henka.engine.core.native import Move, memset, native
from henka.engine.core.rules.encoding import destination_of, landing_piece, origin_of, piece_of
from henka.engine.games.more10.core.constants import MAX_MORE10_MOVES, MORE10_KING, MORE10_SQUARES
from henka.engine.games.more10.core.position import More10Position, generate_more10, toggle_more10_piece

# By kind, origin and destination: a bit for each kind that the piece may become,
NEW_KINDS = declare(u8[MORE10_SQUARES][MORE10_SQUARES][MORE10_KING])
# and one for each piece that it may capture there: four bits for its own side's kinds, then four for the enemy's.
VICTIMS = declare(u8[MORE10_SQUARES][MORE10_SQUARES][MORE10_KING])


@native
def kinds_on_arrival(kind: i32, origin: i32, destination: i32, victim: i32) -> i32:
    position = declare(More10Position)
    memset(address(position), 0, sizeof(More10Position))
    toggle_more10_piece(address(position), origin, piece_of(0, kind + 1))
    if victim:
        toggle_more10_piece(address(position), destination, victim)
    # Without an enemy the game would be over. Nothing is in the way of a leap.
    bystander: i32 = 0
    while bystander == origin or bystander == destination:  # noqa: SIM109
        bystander += 1
    toggle_more10_piece(address(position), bystander, piece_of(1, MORE10_KING))
    moves = declare(Move[MAX_MORE10_MOVES])
    kinds: i32 = 0
    index: i32
    for index in range(generate_more10(address(position), moves, ALL_MOVES)):
        if origin_of(moves[index]) == origin and destination_of(moves[index]) == destination:
            kinds |= 1 << (landing_piece(moves[index]) & KIND_MASK) - 1
    return kinds


@native
def prepare_tablebase_rules() -> void:
    kind: i32
    origin: i32
    destination: i32
    victim: i32
    for kind in range(MORE10_KING):
        for origin in range(MORE10_SQUARES):
            for destination in range(MORE10_SQUARES):
                if destination == origin:
                    continue
                NEW_KINDS[kind][origin][destination] = kinds_on_arrival(kind, origin, destination, 0)
                for victim in range(8):
                    if kinds_on_arrival(kind, origin, destination, piece_of(victim >> 2, (victim & 3) + 1)):
                        VICTIMS[kind][origin][destination] |= 1 << victim
