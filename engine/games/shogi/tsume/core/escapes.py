"""Checks an escape that leans on repetitions, which the search may have carried from one path to another (GHI).

It looks for a set of positions that holds every check of the attacker and one answer to each. The defender can stay in
such a set for ever, whatever the path.
"""

from cython import NULL, address, bint, declare, int as i32, pointer, void

from henka.engine.core.constants import NO_MOVE
from henka.engine.core.native import native, native_inline

from .branches import list_branches, play_branch, reveal_branch
from .conclusions import best_win
from .constants import ASSUMED, ESCAPED, ESCAPED_BY_CYCLE, MATED, MAX_PENDING_ESCAPES
from .dfpn import prove_fully
from .probing import find_slot, store_mark
from .proof_table import keep_room
from .state import Branch, PendingEscape, Prover, attacks_at
from .watch import count_proof_node


@native_inline
def is_safe(prover: pointer[Prover], node: pointer[Branch]) -> bint:
    return node.proof.status == ESCAPED or find_slot(prover, node, ASSUMED, node.bound) != NULL


@native
def assume_escape(prover: pointer[Prover], branch: pointer[Branch]) -> void:
    """Add a branch of the first position to the set, and to those whose own branches are still to be checked."""
    if is_safe(prover, branch):
        return
    if prover.pending_count == MAX_PENDING_ESCAPES:
        prover.watch.aborted = True
        return
    pending: pointer[PendingEscape] = prover.pending + prover.pending_count
    prover.pending_count += 1
    play_branch(address(pending.position), prover.positions, branch)
    pending.node = branch[0]
    store_mark(prover, branch, ASSUMED, branch.bound, NO_MOVE)


@native
def assume_all_checks(prover: pointer[Prover], node: pointer[Branch]) -> bint:
    index: i32
    for index in range(list_branches(prover, 0, node, prover.branches)):
        branch: pointer[Branch] = prover.branches + index
        reveal_branch(prover, 0, branch)
        if branch.proof.status == MATED:
            prove_fully(prover, 0, 0, node)
            return False
        assume_escape(prover, branch)
    return True


@native
def assume_one_defence(prover: pointer[Prover], node: pointer[Branch]) -> bint:
    chosen: pointer[Branch] = NULL
    index: i32
    for index in range(list_branches(prover, 0, node, prover.branches)):
        branch: pointer[Branch] = prover.branches + index
        reveal_branch(prover, 0, branch)
        if is_safe(prover, branch):
            return True
        if branch.proof.status != MATED and find_slot(prover, branch, ESCAPED_BY_CYCLE, branch.bound) != NULL:
            chosen = branch
    if chosen == NULL:
        chosen = best_win(False, prover.branches, prove_fully(prover, 0, 0, node))
    if chosen != NULL:
        assume_escape(prover, chosen)
    return chosen != NULL


@native
def escape_is_real(prover: pointer[Prover], root: pointer[Branch]) -> bint:
    """Check the first position. If this fails and was not cut short, the table has learnt of a new mate."""
    node = declare(Branch, root[0])
    prover.serial += 1
    prover.pending_count = 0
    store_mark(prover, root, ASSUMED, root.bound, NO_MOVE)
    while True:
        count_proof_node(address(prover.watch))
        keep_room(address(prover.table), address(prover.watch))
        holds: bint
        if attacks_at(prover, 0):
            holds = assume_all_checks(prover, address(node))
        else:
            holds = assume_one_defence(prover, address(node))
        if not holds or prover.watch.aborted:
            return False
        if not prover.pending_count:
            return True
        prover.pending_count -= 1
        prover.positions[0] = prover.pending[prover.pending_count].position
        node = prover.pending[prover.pending_count].node
