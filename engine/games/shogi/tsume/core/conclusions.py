"""Derives a solved position's length, hand and dependence on the path from those of its branches."""

from cython import NULL, address, bint, int as i32, pointer, void

from henka.engine.core.native import native, native_inline
from henka.engine.core.rules.encoding import Tally
from henka.engine.games.shogi.core.position import ShogiPosition

from .branches import plies_later
from .constants import ESCAPED, ESCAPED_BY_CYCLE, MATED, UNBOUNDED
from .proof_hands import (
    both_hands,
    hand_before,
    hand_that_denies_blocks,
    hand_without_new_checks,
    least_of_each,
    most_of_each,
)
from .state import Branch, Proof, Prover, attacks_at, settle_proof, wins_for_mover


@native_inline
def length_through(branch: pointer[Branch]) -> i32:
    return plies_later(branch.proof.length, -1 if branch.gives_back else 1)


@native_inline
def hand_through(position: pointer[ShogiPosition], attacks: bint, branch: pointer[Branch]) -> Tally:
    hand: Tally = branch.proof.hand
    if attacks and not branch.gives_back:
        hand = hand_before(position, branch.move, hand)
    return least_of_each(hand, both_hands(position))


@native_inline
def is_better_win(branch: pointer[Branch], other: pointer[Branch]) -> bint:
    if branch.proof.status == MATED:
        return length_through(branch) < length_through(other)
    if branch.proof.status != other.proof.status:
        return branch.proof.status == ESCAPED
    if branch.proof.status == ESCAPED:
        return branch.proof.length > other.proof.length
    if branch.proof.deepest != other.proof.deepest and max(branch.proof.deepest, other.proof.deepest) == UNBOUNDED:
        return other.proof.deepest == UNBOUNDED
    return branch.proof.shallowest > other.proof.shallowest


@native
def best_win(attacks: bint, branches: pointer[Branch], count: i32) -> pointer[Branch]:
    """Return the quickest mate or the surest escape among the mover's winning branches, or NULL."""
    best: pointer[Branch] = NULL
    index: i32
    for index in range(count):
        branch: pointer[Branch] = branches + index
        if wins_for_mover(address(branch.proof), attacks) and (best == NULL or is_better_win(branch, best)):
            best = branch
    return best


@native_inline
def conclude_mate(
    position: pointer[ShogiPosition], proof: pointer[Proof], branches: pointer[Branch], count: i32
) -> void:
    """Every defence fails."""
    settle_proof(proof, MATED, 0, hand_that_denies_blocks(position))
    index: i32
    for index in range(count):
        proof.length = max(proof.length, length_through(branches + index))
        proof.hand = most_of_each(proof.hand, branches[index].proof.hand)


@native_inline
def conclude_escape(
    position: pointer[ShogiPosition], proof: pointer[Proof], branches: pointer[Branch], count: i32
) -> void:
    """Every check fails."""
    settle_proof(proof, ESCAPED, UNBOUNDED, hand_without_new_checks(position))
    proof.shallowest = UNBOUNDED
    proof.deepest = 0
    index: i32
    for index in range(count):
        branch: pointer[Branch] = branches + index
        proof.length = min(proof.length, length_through(branch))
        proof.hand = least_of_each(proof.hand, hand_through(position, True, branch))
        if branch.proof.status == ESCAPED_BY_CYCLE:
            proof.status = ESCAPED_BY_CYCLE
            proof.shallowest = min(proof.shallowest, branch.proof.shallowest)
            proof.deepest = max(proof.deepest, branch.proof.deepest)


@native_inline
def close_cycles(proof: pointer[Proof], ply: i32) -> void:
    """An escape that only ever comes back to its own position holds on every path."""
    if proof.shallowest >= ply:
        proof.shallowest = UNBOUNDED
        if proof.deepest != UNBOUNDED:
            proof.status = ESCAPED
    elif proof.deepest != UNBOUNDED:
        proof.deepest = min(proof.deepest, ply - 1)


@native
def conclude(prover: pointer[Prover], ply: i32, proof: pointer[Proof], branches: pointer[Branch], count: i32) -> void:
    """Either some branch wins for the mover, or all lose."""
    position: pointer[ShogiPosition] = prover.positions + ply
    attacks: bint = attacks_at(prover, ply)
    best: pointer[Branch] = best_win(attacks, branches, count)
    if best != NULL:
        settle_proof(proof, best.proof.status, length_through(best), hand_through(position, attacks, best))
        proof.shallowest = best.proof.shallowest
        proof.deepest = best.proof.deepest
    elif attacks:
        conclude_escape(position, proof, branches, count)
    else:
        conclude_mate(position, proof, branches, count)
    if proof.status == ESCAPED_BY_CYCLE:
        close_cycles(proof, ply)
