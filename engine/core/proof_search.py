"""Depth-first proof-number search for mating problems, in which every move of the attacker is a check.

A mate is always a proof. An escape that leans on a repetition or on the depth limit is marked ESCAPED_BY_CYCLE, since
it may hold only on the path where it was found; mating.py checks those.
"""

import cython

if not cython.compiled:
    from .bitboard import EMPTY_BOARD_REACH, SQUARE_BITS
    from .constants import (
        ALL_MOVES,
        BISHOP,
        ESCAPED,
        ESCAPED_BY_CYCLE,
        MATED,
        MAX_GAME_PLIES,
        MAX_HASH_MEGABYTES,
        MAX_MATE_PLIES,
        MAX_MOVES,
        MAX_PROOF_BRANCHES,
        MORE10,
        NO_PROOF,
        NO_SQUARE,
        ROOK,
        SHOGI,
        UNSOLVED,
    )
    from .encoding import destination_of, origin_of, scramble
    from .game import Game
    from .intrinsics import Bitboard, Key, Move, calloc, free, int64_t
    from .loading import require
    from .position import Position, generate, in_check, is_forcing, key_of, play, side_to_move
    from .proof_table import Proof, ProofSlot, ProofTable, find_proof, settle_proof, store_proof
    from .signals import Alarm, Signals, is_ringing

Branch = cython.struct(key=Key, move=Move, repeats=cython.bint, proof=Proof)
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
def look_up_proof(
    prover: cython.pointer[Prover], key: Key, ply: cython.int, proof: cython.pointer[Proof]
) -> cython.bint:
    slot: cython.pointer[ProofSlot] = find_proof(cython.address(prover.table), key)
    if prover.is_bounded and not (
        slot != cython.NULL
        and (slot.proof.status == ESCAPED or (slot.proof.status == MATED and slot.proof.length <= prover.horizon - ply))
    ):
        slot = find_proof(cython.address(prover.table), bounded_key(prover, key, ply))
    if slot != cython.NULL:
        proof[0] = slot.proof
    return slot != cython.NULL


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def list_branches(prover: cython.pointer[Prover], ply: cython.int, branches: cython.pointer[Branch]) -> cython.int:
    position: cython.pointer[Position] = prover.path + ply
    after: cython.pointer[Position] = position + 1
    attacks: cython.bint = side_to_move(position) == prover.attacker
    king: cython.int = position.of.shogi.kings[prover.attacker ^ 1]
    count: cython.int = 0
    index: cython.int
    earlier: cython.int
    for index in range(generate(position, prover.moves, ALL_MOVES)):
        move: Move = prover.moves[index]
        if attacks and position.game == SHOGI and not is_forcing(position, move):
            uncovers: cython.bint = EMPTY_BOARD_REACH[ROOK][king] & SQUARE_BITS[origin_of(move)] != 0
            if not uncovers and not EMPTY_BOARD_REACH[BISHOP][king] & SQUARE_BITS[origin_of(move)]:
                continue
        play(after, position, move)
        if attacks and not in_check(after):
            continue
        branch: cython.pointer[Branch] = branches + count
        count += 1
        branch.key = key_of(after)
        branch.move = move
        branch.repeats = False
        for earlier in range(-1 if prover.is_bounded else ply - 1, -1, -2):
            branch.repeats |= key_of(prover.path + earlier) == branch.key
        if look_up_proof(prover, branch.key, ply + 1, cython.address(branch.proof)) and branch.proof.status == MATED:
            branch.repeats = False
        elif branch.repeats:
            settle_proof(cython.address(branch.proof), ESCAPED_BY_CYCLE, not attacks, 0)
        else:
            guess_proof(prover, after, attacks, cython.address(branch.proof))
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
            look_up_proof(prover, branch.key, ply + 1, cython.address(branch.proof))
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
    is_general: cython.bint = proof.status == MATED or proof.status == ESCAPED
    key: Key = key_of(position) if is_general else bounded_key(prover, key_of(position), ply)
    store_proof(cython.address(prover.table), key, proof, prover.nodes - started)


@cython.final
@cython.cclass
class MateProver:
    prover = cython.declare(cython.pointer[Prover])
    signals = cython.declare(Signals)

    def __cinit__(self, attacker: cython.int, megabytes: cython.int, signals: Signals) -> None:
        require(0 <= attacker <= 1 and 1 <= megabytes <= MAX_HASH_MEGABYTES, "no such side or table size")
        self.signals = signals
        self.prover = cython.cast(cython.pointer[Prover], calloc(1, cython.sizeof(Prover)))
        if self.prover == cython.NULL:
            raise MemoryError
        self.prover.attacker = attacker
        self.prover.alarm = cython.address(signals.alarm)
        groups: Key = (cython.cast(Key, megabytes) << 20) // (4 * cython.sizeof(ProofSlot))
        self.prover.table.groups = groups
        self.prover.table.slots = cython.cast(cython.pointer[ProofSlot], calloc(4 * groups, cython.sizeof(ProofSlot)))
        if self.prover.table.slots == cython.NULL:
            raise MemoryError

    if not cython.compiled:
        __init__ = __cinit__

    def __dealloc__(self) -> None:
        if self.prover != cython.NULL:
            free(self.prover.table.slots)
        free(self.prover)

    def solve(self, game: Game, within: cython.int = -1, more_nodes: cython.int = 0) -> tuple[int, int]:
        """Return the status of a game's last position, and the length of the mate found if there is one.

        `within` bounds the plies, and `more_nodes` the work. UNSOLVED means that the search was cut short.
        """
        require(game.current().game != MORE10 and within <= MAX_MATE_PLIES, "no such mating problem")
        prover: cython.pointer[Prover] = self.prover
        prover.path[0] = game.current()[0]
        prover.is_bounded = within >= 0
        prover.horizon = within if within >= 0 else MAX_MATE_PLIES
        prover.node_limit = prover.nodes + (more_nodes if more_nodes > 0 else cython.cast(int64_t, 1) << 60)
        prover.aborted = is_ringing(prover.alarm)
        proof = cython.declare(Proof)
        if not look_up_proof(prover, key_of(prover.path), 0, cython.address(proof)) or proof.status == UNSOLVED:
            with cython.nogil:
                prove(prover, 0, 0, NO_PROOF, NO_PROOF, cython.address(proof))
        return proof.status, proof.length if proof.status == MATED else 0

    def recall(self, game: Game) -> tuple[int, int]:
        """Like `solve`, but from the table alone."""
        slot: cython.pointer[ProofSlot] = find_proof(cython.address(self.prover.table), key_of(game.current()))
        if slot == cython.NULL:
            return UNSOLVED, 0
        return slot.proof.status, slot.proof.length

    def forget_cycles(self) -> None:
        index: Key
        with cython.nogil:
            for index in range(4 * self.prover.table.groups):
                if self.prover.table.slots[index].proof.status == ESCAPED_BY_CYCLE:
                    self.prover.table.slots[index].effort = 0

    def nodes(self) -> int:
        return self.prover.nodes
