"""Finds the main line of a proof: the quickest mate that the table knows, against the longest defence.

A stored length is only an upper bound, since the positions below may have found quicker mates since. Tracing brings the
lengths up to date, until the line is as long as the proof says.
"""

from cython import NULL, address, bint, cast, declare, int as i32, pointer, void

from henka.engine.core.constants import NO_MOVE, NO_SQUARE
from henka.engine.core.native import Move, native, native_inline
from henka.engine.core.rules.encoding import destination_of, origin_of

from .branches import name_branch, play_branch, start_branch
from .conclusions import best_win, conclude
from .constants import ESCAPED, ESCAPED_BY_CYCLE, MATED, TRACED
from .dfpn import prove_fully
from .probing import find_slot, probe_branch, store_mark, store_proof
from .proof_table import ProofSlot
from .state import Branch, Proof, Prover, attacks_at


@native_inline
def defence_rank(prover: pointer[Prover], branch: pointer[Branch]) -> i32:
    """Among the longest, prefer one that is not futile, leaves the attacker nothing over, and is known to last."""
    shorter: i32 = branch.proof.length - 2
    lasts: bint = (
        find_slot(prover, branch, ESCAPED, shorter) != NULL
        or find_slot(prover, branch, ESCAPED_BY_CYCLE, shorter) != NULL
    )
    # Hoping for the best of every tie would trace the whole proof, so that hope has a budget.
    is_tidy: bint = not branch.leftover if branch.is_traced else prover.watch.nodes < prover.ties_until
    is_drop: bint = origin_of(branch.move) == NO_SQUARE
    return (
        32 * (branch.proof.length + 1)
        + 16 * (not branch.is_futile)
        + 8 * is_tidy
        + 4 * lasts
        + 2 * branch.is_traced
        + (not is_drop)
    )


@native
def longest_defence(prover: pointer[Prover], branches: pointer[Branch], count: i32) -> pointer[Branch]:
    best: pointer[Branch] = NULL
    best_rank: i32 = -1
    index: i32
    for index in range(count):
        branch: pointer[Branch] = branches + index
        if 32 * (branch.proof.length + 2) <= best_rank:
            continue
        if not branch.is_traced:
            # Tracing one defence may have found a quicker mate that serves against this one too.
            known = declare(Proof, branch.proof)
            probe_branch(prover, branch)
            if branch.proof.status != MATED or branch.proof.length > known.length:
                branch.proof = known
        rank: i32 = defence_rank(prover, branch)
        if rank > best_rank:
            best = branch
            best_rank = rank
    return best


@native
def trace(prover: pointer[Prover], ply: i32, first: i32, node: pointer[Branch], move: pointer[Move]) -> bint:
    """Update the length of a mated position and write its best move. Return false if the proof cannot be restored."""
    mark: pointer[ProofSlot] = find_slot(prover, node, TRACED, node.proof.length)
    node.is_traced = True
    if mark != NULL:
        move[0] = cast(Move, mark.data)
        node.is_futile = mark.flag
        node.leftover = mark.stamp
        return True
    node.bound = node.proof.length
    count: i32 = prove_fully(prover, ply, first, node)
    if node.proof.status != MATED or prover.watch.aborted:
        return False
    attacks: bint = attacks_at(prover, ply)
    branches: pointer[Branch] = prover.branches + first
    best: pointer[Branch] = NULL
    while count:
        best = best_win(True, branches, count) if attacks else longest_defence(prover, branches, count)
        if best.is_traced:
            break
        play_branch(prover.positions + ply + 1, prover.positions + ply, best)
        if not trace(prover, ply + 1, first + count, best, move):
            return False
    move[0] = best.move if count else NO_MOVE
    node.is_futile = count != 0 and best.gives_back
    conclude(prover, ply, address(node.proof), branches, count)
    node.leftover = node.hand != 0 if node.proof.length <= 0 and not attacks else best.leftover
    store_proof(prover, node)
    store_mark(prover, node, TRACED, node.proof.length, move[0])
    return True


@native
def step_along_line(prover: pointer[Prover], node: pointer[Branch], move: Move) -> void:
    """Play a move of the first position, and make `node` what follows it, with the bound that its length implies."""
    blocks: bint = prover.omits_futile and origin_of(move) == NO_SQUARE and not attacks_at(prover, 0)
    # A futile interposition stays in the line where nothing else lasts as long, and then the piece is really taken.
    start_branch(node, move, node.proof.length + (1 if node.is_futile else -1))
    if blocks:
        node.blocked = destination_of(move)
    name_branch(prover, 0, node)
    prover.positions[0] = prover.scratch


@native
def trace_first_position(prover: pointer[Prover], node: pointer[Branch], move: pointer[Move]) -> bint:
    probe_branch(prover, node)
    if node.proof.status != MATED:
        node.proof.length = node.bound
    return trace(prover, 0, 0, node, move)
