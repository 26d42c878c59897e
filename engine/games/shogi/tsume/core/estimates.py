"""The first proof and disproof numbers of a position (df-pn+), and the results that need no search."""

from cython import address, bint, declare, int as i32, pointer, void

from henka.engine.core.constants import NO_MOVE, NO_SQUARE
from henka.engine.core.native import Bitboard, Move, count_squares, native, native_inline
from henka.engine.core.rules.encoding import Tally, destination_of, origin_of
from henka.engine.games.shogi.core.attack_maps import AttackMaps, find_shogi_attack_maps
from henka.engine.games.shogi.core.bitboard import EMPTY_BOARD_REACH, SQUARE_BITS, WHOLE_BOARD
from henka.engine.games.shogi.core.checks import generate_checks
from henka.engine.games.shogi.core.constants import KING
from henka.engine.games.shogi.core.legality import check_answers
from henka.engine.games.shogi.core.mate_in_one import mate_in_one
from henka.engine.games.shogi.core.movegen import generate_onto
from henka.engine.games.shogi.core.position import ShogiPosition, play_shogi
from henka.engine.games.shogi.core.see import declines_promotion

from .branches import play_branch
from .constants import (
    DISPROOF_AFTER_CHECK,
    DISPROOF_AFTER_DEFENCE,
    DISPROOF_FOR_WON_PIECE,
    DISPROOF_PER_CHECK,
    DISPROOF_PER_FOOTHOLD,
    ESCAPED,
    LEAST_PROOF_AFTER_DEFENCE,
    MATED,
    PROOF_AFTER_DEFENCE,
    PROOF_FOR_DECLINED_PROMOTION,
    PROOF_FOR_EMPTY_HAND,
    PROOF_FOR_LOST_PIECE,
    PROOF_FOR_SACRIFICE,
    PROOF_PER_BLOCK,
    PROOF_PER_CAPTURE_OF_CHECKER,
    PROOF_PER_FLIGHT,
    PROOF_PER_FOOTHOLD,
    PROOF_PER_OPEN_SQUARE,
    UNBOUNDED,
    UNSOLVED,
)
from .proof_hands import both_hands, hand_before, hand_that_denies_blocks, hand_without_new_checks
from .state import Branch, Proof, Prover, attacks_at, settle_proof


@native_inline
def estimate_check(prover: pointer[Prover], before: pointer[ShogiPosition], branch: pointer[Branch]) -> void:
    """The defender is to move in the scratch position. A check is the more promising, the fewer its answers."""
    after: pointer[ShogiPosition] = address(prover.scratch)
    proof: pointer[Proof] = address(branch.proof)
    side: i32 = after.side
    held: Tally = after.hands[side]
    after.hands[side] = 0
    count: i32 = generate_onto(after, prover.moves, WHOLE_BOARD)
    after.hands[side] = held
    gaps: Bitboard = check_answers(after) & ~after.checkers if held else 0
    if not count and not (gaps and generate_onto(after, prover.moves, gaps)):
        settle_proof(proof, MATED, 0, hand_that_denies_blocks(after))
        return
    if count and branch.bound < 2:
        settle_proof(proof, ESCAPED, 1, both_hands(after))
        return
    to_prove: i32 = 1 + PROOF_PER_BLOCK * (gaps != 0) + PROOF_FOR_DECLINED_PROMOTION * declines_promotion(branch.move)
    is_taken: bint = False
    index: i32
    for index in range(count):
        move: Move = prover.moves[index]
        if after.checkers & SQUARE_BITS[destination_of(move)]:
            is_taken = True
            to_prove += PROOF_PER_CAPTURE_OF_CHECKER
        else:
            to_prove += PROOF_PER_FLIGHT if origin_of(move) == after.kings[side] else PROOF_PER_BLOCK
    wins_piece: bint = before.board[destination_of(branch.move)] != 0
    proof.numbers[0] = max(proof.numbers[0], to_prove + PROOF_FOR_SACRIFICE * is_taken - wins_piece, 1)
    proof.numbers[1] = max(proof.numbers[1], DISPROOF_AFTER_CHECK + DISPROOF_FOR_WON_PIECE * wins_piece)


@native_inline
def estimate_defence(prover: pointer[Prover], before: pointer[ShogiPosition], branch: pointer[Branch]) -> void:
    """The attacker is to move in the scratch position. A defence is the more promising, the fewer checks follow."""
    after: pointer[ShogiPosition] = address(prover.scratch)
    proof: pointer[Proof] = address(branch.proof)
    maps = declare(AttackMaps)
    find_shogi_attack_maps(after, address(maps))
    mate: Move = mate_in_one(after, address(maps), prover.moves) if branch.bound > 0 else NO_MOVE
    if mate:
        mated = declare(ShogiPosition)
        play_shogi(address(mated), after, mate)
        if mated.checkers:
            settle_proof(proof, MATED, 1, hand_before(after, mate, hand_that_denies_blocks(address(mated))))
            return
    checks: i32 = generate_checks(after, prover.moves)
    if not checks:
        settle_proof(proof, ESCAPED, UNBOUNDED, hand_without_new_checks(after))
        return
    ring: Bitboard = EMPTY_BOARD_REACH[KING][after.kings[before.side]]
    open_squares: i32 = count_squares(ring & ~after.sides[before.side] & ~maps.attacked[after.side])
    footholds: i32 = count_squares(ring & maps.attacked[after.side])
    to_prove: i32 = PROOF_AFTER_DEFENCE + PROOF_PER_OPEN_SQUARE * open_squares + PROOF_PER_FOOTHOLD * footholds
    if before.board[destination_of(branch.move)]:
        to_prove += PROOF_FOR_LOST_PIECE
    if not branch.hand:
        to_prove += PROOF_FOR_EMPTY_HAND
    to_disprove: i32 = DISPROOF_AFTER_DEFENCE + DISPROOF_PER_CHECK * checks + DISPROOF_PER_FOOTHOLD * footholds
    proof.numbers[0] = max(proof.numbers[0], to_prove, LEAST_PROOF_AFTER_DEFENCE)
    proof.numbers[1] = max(proof.numbers[1], to_disprove)


@native
def estimate_branch(prover: pointer[Prover], ply: i32, branch: pointer[Branch]) -> void:
    before: pointer[ShogiPosition] = prover.positions + ply
    attacks: bint = attacks_at(prover, ply)
    play_branch(address(prover.scratch), before, branch)
    branch.proof.status = UNSOLVED
    least_length: i32 = 0 if attacks else 1 if branch.blocked == NO_SQUARE else -1
    if branch.bound < least_length:
        settle_proof(address(branch.proof), ESCAPED, least_length - 1, both_hands(address(prover.scratch)))
    elif attacks:
        estimate_check(prover, before, branch)
    else:
        estimate_defence(prover, before, branch)
