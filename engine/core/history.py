"""What one search thread has learned about which moves refute."""

import cython

if not cython.compiled:
    from .constants import DEFINES, HISTORY_LIMIT, KIND_MASK, NO_SQUARE, PIECES, SIDE_SHIFT, SQUARES
    from .encoding import destination_of, landing_piece, origin_of
    from .intrinsics import Move
    from .position import Position, captures_enemy, piece_on

# How quiet moves have fared after one earlier move, by piece and destination.
Sequels = cython.struct(scores=cython.short[SQUARES][PIECES])

History = cython.struct(
    by_piece=cython.short[SQUARES][3][PIECES],  # and by whether it moves, drops or takes a tile
    by_path=cython.short[SQUARES][SQUARES + 1][2],  # which all the tiles of a defining move share
    captures=cython.short[16][SQUARES][PIECES],
    sequels=Sequels[SQUARES][PIECES],
)

# The tables that apply at one node. It follows the `last` move, and the mover's own `previous` one.
Experience = cython.struct(
    history=cython.pointer[History], last=cython.pointer[Sequels], previous=cython.pointer[Sequels]
)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def nudge(cell: cython.pointer[cython.short], bonus: cython.int) -> cython.void:
    """Add a bonus that shrinks as the cell nears its limit."""
    cell[0] += bonus - cell[0] * abs(bonus) // HISTORY_LIMIT


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def sequels_of(history: cython.pointer[History], move: Move) -> cython.pointer[Sequels]:
    """NO_MOVE has a table too, which serves after a pass and at the root."""
    return cython.address(history.sequels[landing_piece(move)][destination_of(move)])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def piece_cell(history: cython.pointer[History], move: Move) -> cython.pointer[cython.short]:
    manner: cython.int = (origin_of(move) == NO_SQUARE) + 2 * (move & DEFINES != 0)
    return history.by_piece[landing_piece(move)][manner] + destination_of(move)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def path_cell(history: cython.pointer[History], move: Move) -> cython.pointer[cython.short]:
    return history.by_path[landing_piece(move) >> SIDE_SHIFT][origin_of(move)] + destination_of(move)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def sequel_cell(sequels: cython.pointer[Sequels], move: Move) -> cython.pointer[cython.short]:
    return sequels.scores[landing_piece(move)] + destination_of(move)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def capture_cell(
    history: cython.pointer[History], position: cython.pointer[Position], move: Move
) -> cython.pointer[cython.short]:
    victim: cython.int = piece_on(position, destination_of(move)) & KIND_MASK
    return history.captures[landing_piece(move)][destination_of(move)] + victim


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def quiet_score(experience: cython.pointer[Experience], move: Move) -> cython.int:
    score: cython.int = piece_cell(experience.history, move)[0] + path_cell(experience.history, move)[0]
    return score + sequel_cell(experience.last, move)[0] + sequel_cell(experience.previous, move)[0]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def credit_quiet_move(experience: cython.pointer[Experience], move: Move, bonus: cython.int) -> cython.void:
    nudge(piece_cell(experience.history, move), bonus)
    nudge(path_cell(experience.history, move), bonus)
    nudge(sequel_cell(experience.last, move), bonus)
    nudge(sequel_cell(experience.previous, move), bonus)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def credit_move(
    experience: cython.pointer[Experience], position: cython.pointer[Position], move: Move, bonus: cython.int
) -> cython.void:
    if captures_enemy(position, move):
        nudge(capture_cell(experience.history, position, move), bonus)
    else:
        credit_quiet_move(experience, move, bonus)
