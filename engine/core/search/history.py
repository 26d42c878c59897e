"""History tables: what one search thread has learned about which moves cause cutoffs."""

from cython import address, int as i32, pointer, short as i16, struct, void

from henka.engine.core.constants import DEFINES, HISTORY_LIMIT, KIND_MASK, NO_SQUARE, PIECES, SIDE_SHIFT, SQUARES
from henka.engine.core.native import Move, native, native_inline
from henka.engine.core.rules.dispatch import Position, piece_on
from henka.engine.core.rules.encoding import destination_of, landing_piece, origin_of
from henka.engine.core.rules.position import captures_enemy

from .parameters import LAST_HISTORY_WEIGHT, PATH_HISTORY_WEIGHT, PIECE_HISTORY_WEIGHT, PREVIOUS_HISTORY_WEIGHT

# How quiet moves have fared after one earlier move, by piece and destination, and the last that refuted it.
ContinuationHistory = struct(scores=i16[SQUARES][PIECES], countermove=Move)

History = struct(
    by_piece=i16[SQUARES][3][PIECES],  # and by whether it moves, drops or takes a tile
    by_path=i16[SQUARES][SQUARES + 1][2],  # which all the tiles of a defining move share
    captures=i16[16][SQUARES][PIECES],
    continuations=ContinuationHistory[SQUARES][PIECES],
)

# The tables that apply at one node. It follows the `last` move, and the mover's own `previous` one.
HistoryTables = struct(
    history=pointer[History],
    last=pointer[ContinuationHistory],
    previous=pointer[ContinuationHistory],
)


@native_inline
def add_bonus(cell: pointer[i16], bonus: i32) -> void:
    """Add a bonus that shrinks as the cell nears its limit."""
    cell[0] += bonus - cell[0] * abs(bonus) // HISTORY_LIMIT


@native_inline
def continuation_of(history: pointer[History], move: Move) -> pointer[ContinuationHistory]:
    """NO_MOVE has a table too, which serves after a null move and at the root."""
    return address(history.continuations[landing_piece(move)][destination_of(move)])


@native_inline
def piece_cell(history: pointer[History], move: Move) -> pointer[i16]:
    manner: i32 = (origin_of(move) == NO_SQUARE) + 2 * (move & DEFINES != 0)
    return history.by_piece[landing_piece(move)][manner] + destination_of(move)


@native_inline
def path_cell(history: pointer[History], move: Move) -> pointer[i16]:
    return history.by_path[landing_piece(move) >> SIDE_SHIFT][origin_of(move)] + destination_of(move)


@native_inline
def continuation_cell(continuation: pointer[ContinuationHistory], move: Move) -> pointer[i16]:
    return continuation.scores[landing_piece(move)] + destination_of(move)


@native_inline
def capture_cell(history: pointer[History], position: pointer[Position], move: Move) -> pointer[i16]:
    victim: i32 = piece_on(position, destination_of(move)) & KIND_MASK
    return history.captures[landing_piece(move)][destination_of(move)] + victim


@native_inline
def quiet_history(histories: pointer[HistoryTables], move: Move) -> i32:
    score: i32 = PIECE_HISTORY_WEIGHT * piece_cell(histories.history, move)[0]
    score += PATH_HISTORY_WEIGHT * path_cell(histories.history, move)[0]
    score += LAST_HISTORY_WEIGHT * continuation_cell(histories.last, move)[0]
    return (score + PREVIOUS_HISTORY_WEIGHT * continuation_cell(histories.previous, move)[0]) >> 4


@native
def update_quiet_history(histories: pointer[HistoryTables], move: Move, bonus: i32) -> void:
    add_bonus(piece_cell(histories.history, move), bonus)
    add_bonus(path_cell(histories.history, move), bonus)
    add_bonus(continuation_cell(histories.last, move), bonus)
    add_bonus(continuation_cell(histories.previous, move), bonus)


@native_inline
def update_history(histories: pointer[HistoryTables], position: pointer[Position], move: Move, bonus: i32) -> void:
    if captures_enemy(position, move):
        add_bonus(capture_cell(histories.history, position, move), bonus)
    else:
        update_quiet_history(histories, move, bonus)
