"""Depth-first proof-number search for mating problems, in which every move of the attacker is a check.

MATED and ESCAPED are proofs. ESCAPED_BY_CYCLE leans on a repetition or on the depth limit, and may hold only on the
path where it was found; escapes.py checks those.
"""

from cython import NULL, address, bint, declare, int as i32, pointer, sizeof, struct

from henka.engine.core.constants import MAX_MOVES
from henka.engine.core.native import int64_t, memset, native, native_inline

from .branches import list_branches, play_branch, reveal_branch
from .conclusions import best_win, conclude
from .constants import (
    DELAYED,
    DELAYED_BRANCH_COST,
    MAX_EFFORT,
    MAX_MATE_PLIES,
    MAX_PROOF_BRANCHES,
    NO_PROOF,
    UNBOUNDED,
    UNSEEN,
    UNSOLVED,
)
from .probing import store_proof
from .proof_table import keep_room
from .state import Branch, Proof, Prover, attacks_at, enter_path, is_solved, leave_path, settle_cycle, wins_for_mover
from .watch import count_proof_node

# The mover needs one branch, so its number (`least`) is the least of theirs. The opponent needs all, but branches
# often share their work: each counts only up to its cap (`capped`), and the greatest `excess` over a cap is added once.
Survey = struct(best=pointer[Branch], least=i32, runner_up=i32, capped=int64_t, excess=i32, next_excess=i32)


@native_inline
def survey_branches(
    prover: pointer[Prover], ply: i32, branches: pointer[Branch], count: i32, survey: pointer[Survey]
) -> bint:
    """Tell whether the position is still unsolved, and if so sum up its branches."""
    attacks: bint = attacks_at(prover, ply)
    memset(survey, 0, sizeof(Survey))
    survey.least = NO_PROOF
    survey.runner_up = NO_PROOF
    index: i32
    for index in range(count):
        branch: pointer[Branch] = branches + index
        if branch.proof.status == DELAYED and not is_solved(address(branches[index - 1].proof)):
            survey.capped += DELAYED_BRANCH_COST
            continue
        if branch.proof.status >= UNSEEN:
            reveal_branch(prover, ply, branch)
        if branch.proof.status != UNSOLVED:
            if wins_for_mover(address(branch.proof), attacks):
                return False
            continue
        own: i32 = branch.proof.numbers[not attacks]
        other: i32 = branch.proof.numbers[attacks]
        survey.capped += min(other, branch.cap)
        survey.next_excess = max(survey.next_excess, min(survey.excess, other - branch.cap))
        survey.excess = max(survey.excess, other - branch.cap)
        survey.runner_up = min(survey.runner_up, max(survey.least, own))
        if own < survey.least:
            survey.least = own
            survey.best = branch
    return survey.best != NULL


@native_inline
def opponents_limit(survey: pointer[Survey], attacks: bint, limit: i32) -> i32:
    """Return the opponent's number in the best branch at which the position's own would reach `limit`."""
    if limit == NO_PROOF:
        return NO_PROOF
    number: i32 = survey.best.proof.numbers[attacks]
    cap: i32 = survey.best.cap
    room: i32 = limit - (survey.capped - min(number, cap))
    others_excess: i32 = survey.next_excess if number - cap == survey.excess else survey.excess
    return room - others_excess if room - others_excess <= cap else room


@native_inline
def has_old_branch(branches: pointer[Branch], count: i32, ply: i32) -> bint:
    """Tell whether a branch leads back to a position that was searched nearer the root, as every loop does."""
    index: i32
    for index in range(count):
        if branches[index].proof.status == UNSOLVED and branches[index].proof.least_ply <= ply:
            return True
    return False


@native
def prove(
    prover: pointer[Prover],
    ply: i32,
    first: i32,
    node: pointer[Branch],
    own_limit: i32,
    other_limit: i32,
    extends: bint,
) -> i32:
    """Work on the position at `ply` until the mover's number or the opponent's reaches its limit.

    Its branches go on the stack from `first`, and their count is returned. Numbers that feed on each other around a
    loop can keep the search from reaching anything new. Below such a loop `extends` lifts the limits just enough to go
    on until it does (Kishimoto's threshold controlling algorithm).
    """
    proof: pointer[Proof] = address(node.proof)
    started: int64_t = prover.watch.nodes
    count_proof_node(address(prover.watch))
    keep_room(address(prover.table), address(prover.watch))
    if ply >= MAX_MATE_PLIES or first + 2 * MAX_MOVES > MAX_PROOF_BRANCHES:
        settle_cycle(proof, UNBOUNDED, node.hand, UNBOUNDED, UNBOUNDED)
        return 0

    enter_path(prover, ply, node)
    attacks: bint = attacks_at(prover, ply)
    branches: pointer[Branch] = prover.branches + first
    count: i32 = list_branches(prover, ply, node, branches)
    extends = (extends and proof.least_ply != UNBOUNDED) or has_old_branch(branches, count, ply)
    is_open: bint = best_win(attacks, branches, count) == NULL
    survey = declare(Survey)
    while is_open and survey_branches(prover, ply, branches, count, address(survey)):
        proof.numbers[not attacks] = survey.least
        proof.numbers[attacks] = min(survey.capped + survey.excess, NO_PROOF - 1)
        if extends:
            own_limit = max(own_limit, survey.least + 1)
            other_limit = max(other_limit, proof.numbers[attacks] + 1)
        if survey.least >= own_limit or proof.numbers[attacks] >= other_limit or prover.watch.aborted:
            proof.status = UNSOLVED
            break
        play_branch(prover.positions + ply + 1, prover.positions + ply, survey.best)
        # Going somewhat past the runner-up saves switching back and forth between two branches (the 1 + epsilon trick).
        patience: i32 = min(own_limit, survey.runner_up + survey.runner_up // 2 + 1)
        share: i32 = opponents_limit(address(survey), attacks, other_limit)
        prove(prover, ply + 1, first + count, survey.best, share, patience, extends)
        extends = False
    else:
        conclude(prover, ply, proof, branches, count)
    leave_path(prover, ply)
    proof.effort = min(proof.effort + prover.watch.nodes - started, MAX_EFFORT)
    proof.least_ply = min(proof.least_ply, ply)
    store_proof(prover, node)
    return count


@native_inline
def prove_fully(prover: pointer[Prover], ply: i32, first: i32, node: pointer[Branch]) -> i32:
    return prove(prover, ply, first, node, NO_PROOF, NO_PROOF, False)
