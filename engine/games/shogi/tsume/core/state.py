"""What the solver knows of a position, and all that it keeps while it searches."""

from cython import bint, int as i32, pointer, short as i16, struct, uchar as u8, void

from henka.engine.core.constants import MAX_MOVES
from henka.engine.core.native import Key, Move, int64_t, native_inline
from henka.engine.core.rules.encoding import Tally, scramble
from henka.engine.games.shogi.core.position import ShogiPosition

from .constants import (
    ESCAPED_BY_CYCLE,
    MATED,
    MAX_MATE_PLIES,
    MAX_PENDING_ESCAPES,
    MAX_PROOF_BRANCHES,
    NO_PROOF,
    PATH_BUCKETS,
)
from .proof_hands import covers
from .proof_table import ProofTable
from .watch import Watch

# `numbers` are the proof and the disproof number. A mate takes at most `length` plies, with `hand` or more; an escape
# lasts more than `length` plies, with `hand` or less. An escape by a cycle leans on positions of the current path,
# from ply `shallowest` (its anchor) to ply `deepest`; the latter is UNBOUNDED if it may lean on others too.
Proof = struct(
    hand=Tally,
    numbers=i32[2],
    effort=i32,
    status=i16,
    length=i16,
    least_ply=i16,
    shallowest=i16,
    deepest=i16,
)

# A move, and the position that it leads to, where a mate is sought within `bound` plies. `hand` is the attacker's.
# If futile interpositions do not count, `blocked` is the square of one, and the capture that `gives_back` the piece
# takes back both plies. The last three fields belong to lines.py.
Branch = struct(
    key=Key,
    hand=Tally,
    proof=Proof,
    move=Move,
    cap=i32,
    bound=i16,
    blocked=u8,
    gives_back=u8,
    is_traced=u8,
    is_futile=u8,
    leftover=u8,
)

# `earlier` is one more than the last ply before it in the same bucket, or 0.
PathEntry = struct(key=Key, hand=Tally, earlier=i32)
PendingEscape = struct(position=ShogiPosition, node=Branch)

Prover = struct(
    table=ProofTable,
    watch=Watch,
    attacker=i32,
    omits_futile=bint,
    generation=i16,
    serial=Key,
    ties_until=int64_t,
    scratch=ShogiPosition,
    moves=Move[MAX_MOVES],
    replies=Move[MAX_MOVES],
    buckets=i32[PATH_BUCKETS],
    path=PathEntry[MAX_MATE_PLIES + 2],
    positions=ShogiPosition[MAX_MATE_PLIES + 2],
    branches=Branch[MAX_PROOF_BRANCHES],
    pending_count=i32,
    pending=PendingEscape[MAX_PENDING_ESCAPES],
)


@native_inline
def attacks_at(prover: pointer[Prover], ply: i32) -> bint:
    return prover.positions[ply].side == prover.attacker


@native_inline
def is_solved(proof: pointer[Proof]) -> bint:
    return MATED <= proof.status <= ESCAPED_BY_CYCLE


@native_inline
def wins_for_mover(proof: pointer[Proof], attacks: bint) -> bint:
    return is_solved(proof) and (proof.status == MATED) == attacks


@native_inline
def settle_proof(proof: pointer[Proof], status: i32, length: i32, hand: Tally) -> void:
    proof.numbers[0] = 0 if status == MATED else NO_PROOF
    proof.numbers[1] = NO_PROOF - proof.numbers[0]
    proof.status = status
    proof.length = length
    proof.hand = hand


@native_inline
def settle_cycle(proof: pointer[Proof], length: i32, hand: Tally, shallowest: i32, deepest: i32) -> void:
    settle_proof(proof, ESCAPED_BY_CYCLE, length, hand)
    proof.shallowest = shallowest
    proof.deepest = deepest


@native_inline
def enter_path(prover: pointer[Prover], ply: i32, node: pointer[Branch]) -> void:
    prover.path[ply].key = node.key
    prover.path[ply].hand = node.hand
    prover.path[ply].earlier = prover.buckets[node.key % PATH_BUCKETS]
    prover.buckets[node.key % PATH_BUCKETS] = ply + 1


@native_inline
def leave_path(prover: pointer[Prover], ply: i32) -> void:
    prover.buckets[prover.path[ply].key % PATH_BUCKETS] = prover.path[ply].earlier


@native_inline
def repeated_ply(prover: pointer[Prover], node: pointer[Branch]) -> i32:
    """Return the last ply of the path with this board and no less in the attacker's hand, or -1."""
    ply: i32 = prover.buckets[node.key % PATH_BUCKETS] - 1
    while ply >= 0 and not (prover.path[ply].key == node.key and covers(prover.path[ply].hand, node.hand)):
        ply = prover.path[ply].earlier - 1
    return ply


@native_inline
def anchor_at(prover: pointer[Prover], ply: i32) -> Key:
    """Name a position of the path, hand and all, by a number that falls in the same bucket as its key."""
    return prover.path[ply].key + scramble(prover.path[ply].hand) * PATH_BUCKETS


@native_inline
def anchored_ply(prover: pointer[Prover], anchor: Key) -> i32:
    ply: i32 = prover.buckets[anchor % PATH_BUCKETS] - 1
    while ply >= 0 and anchor_at(prover, ply) != anchor:
        ply = prover.path[ply].earlier - 1
    return ply
