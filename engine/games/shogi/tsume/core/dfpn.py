"""Depth-first proof-number search for mating problems, in which every move of the attacker is a check.

A mate is always a proof. An escape that leans on a repetition or on the depth limit is marked ESCAPED_BY_CYCLE, since
it may hold only on the path where it was found; solver.py checks those.
"""

from cython import NULL, address, bint, int as i32, pointer, struct, void

from henka.engine.core.constants import ALL_MOVES, MAX_GAME_PLIES, MAX_MOVES, NO_SQUARE
from henka.engine.core.native import Bitboard, Key, Move, int64_t, native, native_inline
from henka.engine.core.native.stop_flag import StopFlag, should_stop
from henka.engine.core.rules.dispatch import (
    Position,
    as_shogi,
    generate,
    gives_check,
    is_bario,
    key_of,
    play,
    side_to_move,
)
from henka.engine.core.rules.encoding import Tally, destination_of, origin_of, scramble
from henka.engine.core.rules.position import in_check
from henka.engine.games.shogi.core.bitboard import EMPTY_BOARD_REACH, SQUARE_BITS
from henka.engine.games.shogi.core.constants import BISHOP, ROOK
from henka.engine.games.shogi.core.position import ShogiPosition

from .constants import ESCAPED, ESCAPED_BY_CYCLE, MATED, MAX_MATE_PLIES, MAX_PROOF_BRANCHES, NO_PROOF, UNSOLVED
from .proof_hands import hand_before, hand_that_denies_blocks, hand_without_new_checks
from .proof_table import (
    Proof,
    ProofSlot,
    ProofTable,
    covers,
    fill_slot,
    find_general_proof,
    find_proof,
    least_of_each,
    most_of_each,
    settle_proof,
    store_general_proof,
)

Branch = struct(key=Key, board_key=Key, hand=Tally, move=Move, proof=Proof)
Prover = struct(
    table=ProofTable,
    stop_flag=pointer[StopFlag],
    attacker=i32,
    is_bounded=bint,
    horizon=i32,
    nodes=int64_t,
    node_limit=int64_t,
    aborted=bint,
    path=Position[MAX_MATE_PLIES + 2],
    moves=Move[MAX_MOVES],
    replies=Move[MAX_MOVES],
    branches=Branch[MAX_PROOF_BRANCHES],
)


@native_inline
def bounded_key(prover: pointer[Prover], key: Key, ply: i32) -> Key:
    """Under a bound, all but a mate depends on the plies that are left."""
    return key ^ scramble(prover.horizon - ply + 10_000) if prover.is_bounded else key


@native_inline
def name_branch(prover: pointer[Prover], branch: pointer[Branch], position: pointer[Position]) -> void:
    branch.key = key_of(position)
    branch.board_key = position.of.shogi.board_key
    branch.hand = position.of.shogi.hands[prover.attacker]


@native_inline
def holds_at(prover: pointer[Prover], slot: pointer[ProofSlot], ply: i32) -> bint:
    """Tell whether a slot settles a position, whatever the path to it."""
    if slot == NULL:
        return False
    is_in_time: bint = not prover.is_bounded or slot.proof.length <= prover.horizon - ply
    return slot.proof.status == ESCAPED or (slot.proof.status == MATED and is_in_time)


@native
def look_up_proof(prover: pointer[Prover], branch: pointer[Branch], ply: i32) -> bint:
    table: pointer[ProofTable] = address(prover.table)
    slot: pointer[ProofSlot] = find_general_proof(table, branch.board_key, branch.hand)
    own: pointer[ProofSlot] = find_proof(table, branch.key)
    if holds_at(prover, own, ply) and (slot == NULL or own.proof.length < slot.proof.length):
        slot = own
    elif not holds_at(prover, slot, ply):
        slot = find_proof(table, bounded_key(prover, branch.key, ply)) if prover.is_bounded else own
    if slot != NULL:
        branch.proof = slot.proof
    return slot != NULL


@native_inline
def goes_in_circles(prover: pointer[Prover], branch: pointer[Branch], ply: i32) -> bint:
    """Tell whether the board at `ply` has stood on the path with no less in the attacker's hand."""
    earlier: i32 = ply - 2
    while earlier >= 0 and not prover.is_bounded:
        before: pointer[ShogiPosition] = as_shogi(prover.path + earlier)
        if before.board_key == branch.board_key and covers(before.hands[prover.attacker], branch.hand):
            return True
        earlier -= 2
    return False


@native
def list_branches(prover: pointer[Prover], ply: i32, branches: pointer[Branch]) -> i32:
    position: pointer[Position] = prover.path + ply
    after: pointer[Position] = position + 1
    attacks: bint = side_to_move(position) == prover.attacker
    king: i32 = position.of.shogi.kings[prover.attacker ^ 1]
    lines: Bitboard = EMPTY_BOARD_REACH[ROOK][king] | EMPTY_BOARD_REACH[BISHOP][king]
    count: i32 = 0
    index: i32
    for index in range(generate(position, prover.moves, ALL_MOVES)):
        move: Move = prover.moves[index]
        # In Bario, a reset can give check from anywhere.
        may_check: bint = is_bario(position) or lines & SQUARE_BITS[origin_of(move)] != 0
        if attacks and not may_check and not gives_check(position, move):
            continue
        play(after, position, move)
        if attacks and not in_check(after):
            continue
        branch: pointer[Branch] = branches + count
        count += 1
        branch.move = move
        name_branch(prover, branch, after)
        if not look_up_proof(prover, branch, ply + 1):
            guess_proof(prover, after, attacks, address(branch.proof))
        if branch.proof.status == UNSOLVED and goes_in_circles(prover, branch, ply + 1):
            settle_proof(address(branch.proof), ESCAPED_BY_CYCLE, not attacks, 0)
    return count


@native_inline
def guess_proof(prover: pointer[Prover], after: pointer[Position], is_check: bint, proof: pointer[Proof]) -> void:
    """Give a position its first numbers: a check with few answers is the easiest to prove."""
    proof.status = UNSOLVED
    proof.to_win = 1
    proof.to_lose = 1
    if is_check:
        answers: i32 = generate(after, prover.replies, ALL_MOVES)
        proof.to_lose = min(answers, 8)
        if not answers:
            settle_proof(proof, MATED, False, 0)
            proof.hand = hand_that_denies_blocks(as_shogi(after))


@native
def sum_up_branches(
    prover: pointer[Prover],
    ply: i32,
    branches: pointer[Branch],
    count: i32,
    proof: pointer[Proof],
    runner_up: pointer[i32],
) -> i32:
    """Write a position's numbers, and return the index of its most promising branch."""
    attacks: bint = side_to_move(prover.path + ply) == prover.attacker
    best: i32 = -1
    least: i32 = NO_PROOF
    total: int64_t = 0
    length: i32 = MAX_GAME_PLIES if attacks else -1
    escape: i32 = ESCAPED if attacks else ESCAPED_BY_CYCLE
    blocked: Bitboard = 0
    runner_up[0] = NO_PROOF
    index: i32
    for index in range(count):
        branch: pointer[Branch] = branches + index
        if branch.proof.status == UNSOLVED:
            look_up_proof(prover, branch, ply + 1)
        if branch.proof.status == MATED:
            length = min(length, branch.proof.length) if attacks else max(length, branch.proof.length)
        elif branch.proof.status != UNSOLVED:
            escape = max(escape, branch.proof.status) if attacks else min(escape, branch.proof.status)
        elif not attacks and origin_of(branch.move) == NO_SQUARE:
            # Drops on one square mostly fail alike, so they are tried one after another.
            if blocked & SQUARE_BITS[destination_of(branch.move)]:
                continue
            blocked |= SQUARE_BITS[destination_of(branch.move)]
        total += branch.proof.to_win
        if branch.proof.to_lose < least:
            runner_up[0] = least
            least = branch.proof.to_lose
            best = index
        else:
            runner_up[0] = min(runner_up[0], branch.proof.to_lose)
    if least == 0 or total == 0:
        is_mate: bint = (least == 0) == attacks
        settle_proof(proof, MATED if is_mate else escape, attacks, min(length + 1, MAX_GAME_PLIES) if is_mate else 0)
    else:
        proof.status = UNSOLVED
        proof.to_win = least
        proof.to_lose = min(total, NO_PROOF - 1)
    return best


@native
def prove(
    prover: pointer[Prover],
    ply: i32,
    first: i32,
    win_limit: i32,
    lose_limit: i32,
    proof: pointer[Proof],
) -> void:
    """Work on a position until one of its numbers reaches its limit. Its branches go on the stack from `first`."""
    position: pointer[Position] = prover.path + ply
    attacks: bint = side_to_move(position) == prover.attacker
    started: int64_t = prover.nodes
    prover.nodes += 1
    if prover.nodes >= prover.node_limit or (prover.nodes & 31 == 0 and should_stop(prover.stop_flag)):
        prover.aborted = True
    is_too_deep: bint = ply >= prover.horizon and (attacks or generate(position, prover.moves, ALL_MOVES) != 0)
    if is_too_deep or first + MAX_MOVES > MAX_PROOF_BRANCHES:
        settle_proof(proof, ESCAPED_BY_CYCLE, attacks, 0)
        return

    branches: pointer[Branch] = prover.branches + first
    count: i32 = list_branches(prover, ply, branches)
    runner_up: i32 = 0
    while True:
        best: i32 = sum_up_branches(prover, ply, branches, count, proof, address(runner_up))
        if proof.to_win >= win_limit or proof.to_lose >= lose_limit or proof.status != UNSOLVED or prover.aborted:
            break
        branch: pointer[Branch] = branches + best
        play(position + 1, position, branch.move)
        # A quarter more than the runner-up saves switching back and forth between two branches.
        patience: i32 = min(win_limit, runner_up + runner_up // 4 + 1)
        share: i32 = min(NO_PROOF, lose_limit - proof.to_lose + branch.proof.to_win)
        prove(prover, ply + 1, first + count, share, patience, address(branch.proof))
    proof.effort = min(prover.nodes - started + (0 if proof.status == UNSOLVED else 8), NO_PROOF)
    table: pointer[ProofTable] = address(prover.table)
    key: Key = bounded_key(prover, key_of(position), ply)
    if proof.status == MATED or proof.status == ESCAPED:
        key = key_of(position)
        proof.hand = deciding_hand(as_shogi(position), attacks, branches, count, proof)
        store_general_proof(table, position.of.shogi.board_key, proof)
    fill_slot(table, find_proof(table, key), key, proof)


@native
def deciding_hand(
    position: pointer[ShogiPosition],
    attacks: bint,
    branches: pointer[Branch],
    count: i32,
    proof: pointer[Proof],
) -> Tally:
    """Return the least hand of the attacker that is known to mate, or the greatest that is known not to."""
    is_mate: bint = proof.status == MATED
    hand: Tally = hand_that_denies_blocks(position) if is_mate else hand_without_new_checks(position)
    index: i32
    for index in range(count):
        branch: pointer[Branch] = branches + index
        theirs: Tally = hand_before(position, branch.move, branch.proof.hand) if attacks else branch.proof.hand
        if is_mate != attacks:
            hand = most_of_each(hand, theirs) if is_mate else least_of_each(hand, theirs)
        elif branch.proof.status == proof.status and (not is_mate or branch.proof.length < proof.length):
            return least_of_each(theirs, position.hands[0] + position.hands[1])
    return hand if is_mate != attacks else position.hands[position.side ^ (not attacks)]
