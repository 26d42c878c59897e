"""The interface through which every game plugs into perft, the record of a game and the search."""

import cython

if not cython.compiled:
    from .bario_evaluation import evaluate_bario
    from .constants import BARIO, CAPTURES, KIND_MASK, LOST, MAX_EVALUATION, MORE10, ONGOING, SECOND_SIDE, WON
    from .encoding import destination_of, landing_piece
    from .influence import Influence
    from .intrinsics import Bitboard, Key, Move, memset
    from .more10_evaluation import evaluate_more10, more10_value
    from .more10_position import More10Position, generate_more10, is_still_legal_more10, play_more10
    from .shogi_evaluation import evaluate_shogi
    from .shogi_exchange import (
        capture_swing,
        declines_promotion,
        shogi_exchange_reaches,
        shogi_gain,
    )
    from .shogi_legality import (
        checks_directly,
        find_checking_squares,
        is_still_legal_shogi,
        lone_blank,
        removes_last_blank,
    )
    from .shogi_moves import generate_onto, generate_shogi
    from .shogi_position import ShogiPosition, end_shogi_turn, may_declare_shogi, play_shogi

Layout = cython.union(shogi=ShogiPosition, more10=More10Position)
Position = cython.struct(of=Layout, game=cython.int)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def as_shogi(position: cython.pointer[Position]) -> cython.pointer[ShogiPosition]:
    return cython.address(position.of.shogi)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def as_more10(position: cython.pointer[Position]) -> cython.pointer[More10Position]:
    return cython.address(position.of.more10)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def key_of(position: cython.pointer[Position]) -> Key:
    if position.game == MORE10:
        return position.of.more10.key
    return position.of.shogi.board_key ^ position.of.shogi.hands_key


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def side_to_move(position: cython.pointer[Position]) -> cython.int:
    return position.of.more10.side if position.game == MORE10 else position.of.shogi.side


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def piece_on(position: cython.pointer[Position], square: cython.int) -> cython.int:
    return position.of.more10.board[square] if position.game == MORE10 else position.of.shogi.board[square]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def in_check(position: cython.pointer[Position]) -> cython.bint:
    return position.game != MORE10 and position.of.shogi.checkers != 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def may_declare(position: cython.pointer[Position]) -> cython.bint:
    return position.game != MORE10 and may_declare_shogi(as_shogi(position))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def generate(position: cython.pointer[Position], moves: cython.pointer[Move], wanted: cython.int) -> cython.int:
    if position.game == MORE10:
        return generate_more10(as_more10(position), moves, wanted)
    return generate_shogi(as_shogi(position), moves, wanted)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def generate_captures(
    position: cython.pointer[Position], moves: cython.pointer[Move], attacked: Bitboard
) -> cython.int:
    """`attacked` holds at least the squares that the mover attacks. MORE10 does without it."""
    if position.game == MORE10:
        return generate_more10(as_more10(position), moves, CAPTURES)
    prey: Bitboard = attacked & position.of.shogi.sides[position.of.shogi.side ^ 1]
    return generate_onto(as_shogi(position), moves, prey) if prey else 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_still_legal(position: cython.pointer[Position], move: Move) -> cython.bint:
    if position.game == MORE10:
        return is_still_legal_more10(as_more10(position), move)
    return is_still_legal_shogi(as_shogi(position), move)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def play(after: cython.pointer[Position], before: cython.pointer[Position], move: Move) -> cython.void:
    after.game = before.game
    if before.game == MORE10:
        play_more10(as_more10(after), as_more10(before), move)
    else:
        play_shogi(as_shogi(after), as_shogi(before), move)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def tolerates_guesses(position: cython.pointer[Position]) -> cython.bint:
    """Tell whether null moves, futility pruning and reductions suit the game. MORE10 is full of zugzwang."""
    return position.game != MORE10


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def pass_turn(after: cython.pointer[Position], before: cython.pointer[Position]) -> cython.void:
    """Play a null move, in a game that tolerates guesses."""
    after[0] = before[0]
    end_shogi_turn(as_shogi(after))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def material_verdict(position: cython.pointer[Position]) -> cython.int:
    """Return WON or LOST if one side has captured everything, else ONGOING."""
    if position.game != MORE10:
        return ONGOING
    if not position.of.more10.sides[position.of.more10.side]:
        return LOST
    return ONGOING if position.of.more10.sides[position.of.more10.side ^ 1] else WON


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def bounded_evaluation(score: cython.int) -> cython.int:
    return max(-MAX_EVALUATION, min(score, MAX_EVALUATION))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def evaluate_by_hand(position: cython.pointer[Position], influence: cython.pointer[Influence]) -> cython.int:
    """MORE10 needs no `influence`."""
    if position.game == MORE10:
        return evaluate_more10(as_more10(position))
    if position.game == BARIO:
        return bounded_evaluation(evaluate_bario(as_shogi(position), influence))
    return bounded_evaluation(evaluate_shogi(as_shogi(position), influence))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def captures_enemy(position: cython.pointer[Position], move: Move) -> cython.bint:
    victim: cython.int = piece_on(position, destination_of(move))
    return victim != 0 and (victim ^ landing_piece(move)) & SECOND_SIDE != 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def material_gain(position: cython.pointer[Position], move: Move) -> cython.int:
    if position.game == MORE10:
        return more10_value(piece_on(position, destination_of(move))) if captures_enemy(position, move) else 0
    return shogi_gain(as_shogi(position), move)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def material_risked(position: cython.pointer[Position], move: Move) -> cython.int:
    return more10_value(landing_piece(move)) if position.game == MORE10 else capture_swing(landing_piece(move))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def exchange_reaches(position: cython.pointer[Position], move: Move, threshold: cython.int) -> cython.bint:
    """Tell whether a move wins `threshold` after recaptures. MORE10's few captures are always worth a look."""
    return position.game == MORE10 or shogi_exchange_reaches(as_shogi(position), move, threshold)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_forcing(position: cython.pointer[Position], move: Move) -> cython.bint:
    """Tell, cheaply and not always, that a move gives check."""
    return position.game != MORE10 and checks_directly(as_shogi(position), move)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def find_forcing_squares(position: cython.pointer[Position], squares: cython.pointer[Bitboard]) -> cython.void:
    """Prepare to ask `lands_on` what `is_forcing` tells, which is quicker for a whole list of moves."""
    if position.game == MORE10:
        memset(squares, 0, 16 * cython.sizeof(Bitboard))
    else:
        find_checking_squares(as_shogi(position), squares)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def lands_on(squares: cython.pointer[Bitboard], move: Move) -> cython.int:
    """Return 1 if a move ends on one of the squares given for its kind, else 0. A byte is read, to spare a branch."""
    square: cython.int = destination_of(move)
    return cython.cast(cython.p_uchar, squares + (landing_piece(move) & KIND_MASK))[square >> 3] >> (square & 7) & 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_pointless(position: cython.pointer[Position], move: Move) -> cython.bint:
    """Tell whether another move is nearly always better."""
    return position.game != MORE10 and declines_promotion(move)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def resets(position: cython.pointer[Position], move: Move) -> cython.bint:
    """Tell whether a move takes a side's last blank off the board, and so sets off Bario's reset."""
    return position.game == BARIO and removes_last_blank(as_shogi(position), move)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def may_reset(position: cython.pointer[Position]) -> cython.bint:
    """Tell whether the side to move is down to its last blank, so that a quiet move can set off a reset."""
    return position.game == BARIO and lone_blank(as_shogi(position), as_shogi(position).side) != 0
