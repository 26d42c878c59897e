"""Depth-first proof-number search for mating problems, in which every move of the attacker is a check.

A mate is always a proof. An escape that leans on a repetition or on the depth limit is marked ESCAPED_BY_CYCLE, since
it may hold only on the path where it was found; mating.py checks those.
"""

import cython

if not cython.compiled:
    from .bitboard import EMPTY_BOARD_REACH, SQUARE_BITS
    from .constants import (
        ALL_MOVES,
        BARIO,
        BISHOP,
        ESCAPED,
        ESCAPED_BY_CYCLE,
        MATED,
        MAX_GAME_PLIES,
        MAX_MATE_PLIES,
        MAX_MOVES,
        MAX_PROOF_BRANCHES,
        NO_PROOF,
        NO_SQUARE,
        ROOK,
        UNSOLVED,
    )
    from .encoding import Tally, destination_of, origin_of, scramble
    from .intrinsics import Bitboard, Key, Move, int64_t
    from .position import Position, as_shogi, generate, in_check, is_forcing, key_of, play, side_to_move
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
    from .shogi_position import ShogiPosition
    from .signals import Alarm, is_ringing

Branch = cython.struct(key=Key, board_key=Key, hand=Tally, move=Move, proof=Proof)
Prover = cython.struct(
    table=ProofTable,
    alarm=cython.pointer[Alarm],
    attacker=cython.int,
    is_bounded=cython.bint,
    horizon=cython.int,
    nodes=int64_t,
    node_limit=int64_t,
    aborted=cython.bint,
    path=Position[MAX_MATE_PLIES + 2],
    moves=Move[MAX_MOVES],
    replies=Move[MAX_MOVES],
    branches=Branch[MAX_PROOF_BRANCHES],
)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def bounded_key(prover: cython.pointer[Prover], key: Key, ply: cython.int) -> Key:
    """Under a bound, all but a mate depends on the plies that are left."""
    return key ^ scramble(prover.horizon - ply + 10_000) if prover.is_bounded else key


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def name_branch(
    prover: cython.pointer[Prover], branch: cython.pointer[Branch], position: cython.pointer[Position]
) -> cython.void:
    branch.key = key_of(position)
    branch.board_key = position.of.shogi.board_key
    branch.hand = position.of.shogi.hands[prover.attacker]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def holds_at(prover: cython.pointer[Prover], slot: cython.pointer[ProofSlot], ply: cython.int) -> cython.bint:
    """Tell whether a slot settles a position, whatever the path to it."""
    if slot == cython.NULL:
        return False
    is_in_time: cython.bint = not prover.is_bounded or slot.proof.length <= prover.horizon - ply
    return slot.proof.status == ESCAPED or (slot.proof.status == MATED and is_in_time)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def look_up_proof(prover: cython.pointer[Prover], branch: cython.pointer[Branch], ply: cython.int) -> cython.bint:
    table: cython.pointer[ProofTable] = cython.address(prover.table)
    slot: cython.pointer[ProofSlot] = find_general_proof(table, branch.board_key, branch.hand)
    own: cython.pointer[ProofSlot] = find_proof(table, branch.key)
    if holds_at(prover, own, ply) and (slot == cython.NULL or own.proof.length < slot.proof.length):
        slot = own
    elif not holds_at(prover, slot, ply):
        slot = find_proof(table, bounded_key(prover, branch.key, ply)) if prover.is_bounded else own
    if slot != cython.NULL:
        branch.proof = slot.proof
    return slot != cython.NULL


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def goes_in_circles(prover: cython.pointer[Prover], branch: cython.pointer[Branch], ply: cython.int) -> cython.bint:
    """Tell whether the board at `ply` has stood on the path with no less in the attacker's hand."""
    earlier: cython.int = ply - 2
    while earlier >= 0 and not prover.is_bounded:
        before: cython.pointer[ShogiPosition] = as_shogi(prover.path + earlier)
        if before.board_key == branch.board_key and covers(before.hands[prover.attacker], branch.hand):
            return True
        earlier -= 2
    return False


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def list_branches(prover: cython.pointer[Prover], ply: cython.int, branches: cython.pointer[Branch]) -> cython.int:
    position: cython.pointer[Position] = prover.path + ply
    after: cython.pointer[Position] = position + 1
    attacks: cython.bint = side_to_move(position) == prover.attacker
    king: cython.int = position.of.shogi.kings[prover.attacker ^ 1]
    lines: Bitboard = EMPTY_BOARD_REACH[ROOK][king] | EMPTY_BOARD_REACH[BISHOP][king]
    count: cython.int = 0
    index: cython.int
    for index in range(generate(position, prover.moves, ALL_MOVES)):
        move: Move = prover.moves[index]
        # In Bario, a reset can give check from anywhere.
        may_check: cython.bint = position.game == BARIO or lines & SQUARE_BITS[origin_of(move)] != 0
        if attacks and not may_check and not is_forcing(position, move):
            continue
        play(after, position, move)
        if attacks and not in_check(after):
            continue
        branch: cython.pointer[Branch] = branches + count
        count += 1
        branch.move = move
        name_branch(prover, branch, after)
        if not look_up_proof(prover, branch, ply + 1):
            guess_proof(prover, after, attacks, cython.address(branch.proof))
        if branch.proof.status == UNSOLVED and goes_in_circles(prover, branch, ply + 1):
            settle_proof(cython.address(branch.proof), ESCAPED_BY_CYCLE, not attacks, 0)
    return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def guess_proof(
    prover: cython.pointer[Prover], after: cython.pointer[Position], is_check: cython.bint, proof: cython.pointer[Proof]
) -> cython.void:
    """Give a position its first numbers: a check with few answers is the easiest to prove."""
    proof.status = UNSOLVED
    proof.to_win = 1
    proof.to_lose = 1
    if is_check:
        answers: cython.int = generate(after, prover.replies, ALL_MOVES)
        proof.to_lose = min(answers, 8)
        if not answers:
            settle_proof(proof, MATED, False, 0)
            proof.hand = hand_that_denies_blocks(as_shogi(after))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def sum_up_branches(
    prover: cython.pointer[Prover],
    ply: cython.int,
    branches: cython.pointer[Branch],
    count: cython.int,
    proof: cython.pointer[Proof],
    runner_up: cython.pointer[cython.int],
) -> cython.int:
    """Write a position's numbers, and return the index of its most promising branch."""
    attacks: cython.bint = side_to_move(prover.path + ply) == prover.attacker
    best: cython.int = -1
    least: cython.int = NO_PROOF
    total: int64_t = 0
    length: cython.int = MAX_GAME_PLIES if attacks else -1
    escape: cython.int = ESCAPED if attacks else ESCAPED_BY_CYCLE
    blocked: Bitboard = 0
    runner_up[0] = NO_PROOF
    index: cython.int
    for index in range(count):
        branch: cython.pointer[Branch] = branches + index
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
        is_mate: cython.bint = (least == 0) == attacks
        settle_proof(proof, MATED if is_mate else escape, attacks, min(length + 1, MAX_GAME_PLIES) if is_mate else 0)
    else:
        proof.status = UNSOLVED
        proof.to_win = least
        proof.to_lose = min(total, NO_PROOF - 1)
    return best


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def prove(
    prover: cython.pointer[Prover],
    ply: cython.int,
    first: cython.int,
    win_limit: cython.int,
    lose_limit: cython.int,
    proof: cython.pointer[Proof],
) -> cython.void:
    """Work on a position until one of its numbers reaches its limit. Its branches go on the stack from `first`."""
    position: cython.pointer[Position] = prover.path + ply
    attacks: cython.bint = side_to_move(position) == prover.attacker
    started: int64_t = prover.nodes
    prover.nodes += 1
    if prover.nodes >= prover.node_limit or (prover.nodes & 31 == 0 and is_ringing(prover.alarm)):
        prover.aborted = True
    is_too_deep: cython.bint = ply >= prover.horizon and (attacks or generate(position, prover.moves, ALL_MOVES) != 0)
    if is_too_deep or first + MAX_MOVES > MAX_PROOF_BRANCHES:
        settle_proof(proof, ESCAPED_BY_CYCLE, attacks, 0)
        return

    branches: cython.pointer[Branch] = prover.branches + first
    count: cython.int = list_branches(prover, ply, branches)
    runner_up: cython.int = 0
    while True:
        best: cython.int = sum_up_branches(prover, ply, branches, count, proof, cython.address(runner_up))
        if proof.to_win >= win_limit or proof.to_lose >= lose_limit or proof.status != UNSOLVED or prover.aborted:
            break
        branch: cython.pointer[Branch] = branches + best
        play(position + 1, position, branch.move)
        # A quarter more than the runner-up saves switching back and forth between two branches.
        patience: cython.int = min(win_limit, runner_up + runner_up // 4 + 1)
        share: cython.int = min(NO_PROOF, lose_limit - proof.to_lose + branch.proof.to_win)
        prove(prover, ply + 1, first + count, share, patience, cython.address(branch.proof))
    proof.effort = min(prover.nodes - started + (0 if proof.status == UNSOLVED else 8), NO_PROOF)
    table: cython.pointer[ProofTable] = cython.address(prover.table)
    key: Key = bounded_key(prover, key_of(position), ply)
    if proof.status == MATED or proof.status == ESCAPED:
        key = key_of(position)
        proof.hand = deciding_hand(as_shogi(position), attacks, branches, count, proof)
        store_general_proof(table, position.of.shogi.board_key, proof)
    fill_slot(table, find_proof(table, key), key, proof)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def deciding_hand(
    position: cython.pointer[ShogiPosition],
    attacks: cython.bint,
    branches: cython.pointer[Branch],
    count: cython.int,
    proof: cython.pointer[Proof],
) -> Tally:
    """Return the least hand of the attacker that is known to mate, or the greatest that is known not to."""
    is_mate: cython.bint = proof.status == MATED
    hand: Tally = hand_that_denies_blocks(position) if is_mate else hand_without_new_checks(position)
    index: cython.int
    for index in range(count):
        branch: cython.pointer[Branch] = branches + index
        theirs: Tally = hand_before(position, branch.move, branch.proof.hand) if attacks else branch.proof.hand
        if is_mate != attacks:
            hand = most_of_each(hand, theirs) if is_mate else least_of_each(hand, theirs)
        elif branch.proof.status == proof.status and (not is_mate or branch.proof.length < proof.length):
            return least_of_each(theirs, position.hands[0] + position.hands[1])
    return hand if is_mate != attacks else position.hands[position.side ^ (not attacks)]
