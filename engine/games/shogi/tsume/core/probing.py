"""Reads and writes the solver's table. A mate serves every larger hand of the attacker, and an escape every smaller."""

from cython import NULL, address, bint, cast, declare, int as i32, pointer, sizeof, void

from henka.engine.core.constants import NO_SQUARE
from henka.engine.core.native import Key, Move, memset, native, native_inline
from henka.engine.core.rules.encoding import Tally, scramble

from .constants import (
    ASSUMED,
    ESCAPED,
    ESCAPED_BY_CYCLE,
    MATED,
    MAX_EFFORT,
    NO_PROOF,
    SUPERSEDED,
    TRACED,
    UNBOUNDED,
    UNSEEN,
    UNSOLVED,
)
from .proof_hands import covers
from .proof_table import ProofSlot, ProofTable, home_slot, occupy_slot
from .state import Branch, Proof, Prover, anchor_at, anchored_ply, repeated_ply, settle_cycle, settle_proof


@native_inline
def read_cycle(prover: pointer[Prover], slot: pointer[ProofSlot], proof: pointer[Proof]) -> void:
    """An escape by a cycle is believed while its anchor is on the path. `flag` says that it leans on nothing else."""
    ply: i32 = anchored_ply(prover, slot.data) if slot.data else UNBOUNDED
    if ply >= 0 and (slot.flag or (slot.stamp == prover.generation and proof.status != ESCAPED_BY_CYCLE)):
        settle_cycle(proof, slot.length, slot.hand, ply, ply if slot.flag else UNBOUNDED)


@native
def probe_run(prover: pointer[Prover], key: Key, node: pointer[Branch], proof: pointer[Proof]) -> void:
    """Write what the table knows. If that is nothing, the numbers are the least that other hands suggest."""
    memset(proof, 0, sizeof(Proof))
    proof.status = UNSEEN
    proof.least_ply = UNBOUNDED
    to_prove: i32 = 0
    to_disprove: i32 = 0
    slot: pointer[ProofSlot] = home_slot(address(prover.table), key) - 1
    while slot[1].status:
        slot += 1
        if slot.key != key:
            continue
        if slot.status == UNSOLVED:
            if slot.hand == node.hand:
                proof.effort = slot.effort
                proof.least_ply = slot.stamp
            if covers(slot.hand, node.hand):
                to_prove = max(to_prove, cast(i32, slot.data >> 32))
            if covers(node.hand, slot.hand):
                to_disprove = max(to_disprove, cast(i32, slot.data & (NO_PROOF - 1)))
        elif slot.status == MATED:
            is_quicker: bint = proof.status != MATED or slot.length < proof.length
            if is_quicker and slot.length <= node.bound and covers(node.hand, slot.hand):
                settle_proof(proof, MATED, slot.length, slot.hand)
        elif slot.status <= ESCAPED_BY_CYCLE and slot.length >= node.bound and covers(slot.hand, node.hand):
            if slot.status == ESCAPED:
                settle_proof(proof, ESCAPED, slot.length, slot.hand)
                return
            if proof.status != MATED:
                read_cycle(prover, slot, proof)
    if proof.status == UNSEEN:
        proof.numbers[0] = to_prove
        proof.numbers[1] = to_disprove
        if proof.least_ply != UNBOUNDED:
            proof.status = UNSOLVED


@native
def probe_branch(prover: pointer[Prover], node: pointer[Branch]) -> void:
    """Fill a branch's proof from the table and the path."""
    proof: pointer[Proof] = address(node.proof)
    probe_run(prover, node.key, node, proof)
    if node.blocked != NO_SQUARE and proof.status != ESCAPED:
        plain = declare(Proof)
        probe_run(prover, node.key ^ block_key(node.blocked), node, address(plain))
        is_quicker: bint = plain.status == MATED and (proof.status != MATED or plain.length < proof.length)
        if is_quicker or (plain.status == ESCAPED and plain.length == UNBOUNDED):
            proof[0] = plain
    if proof.status != MATED and proof.status != ESCAPED:
        ply: i32 = repeated_ply(prover, node)
        if ply >= 0:
            settle_cycle(proof, UNBOUNDED, prover.path[ply].hand, ply, ply)


@native_inline
def block_key(square: i32) -> Key:
    """Return what sets a position apart when an interposition on a square has just been dropped."""
    return scramble(1_000_000 + square)


@native_inline
def supersedes(new: pointer[ProofSlot], old: pointer[ProofSlot], own_hand: Tally) -> bint:
    if new.status == MATED:
        is_outdone: bint = old.status == UNSOLVED or (old.status == MATED and old.length >= new.length)
        return is_outdone and covers(old.hand, new.hand)
    if new.status != ESCAPED:
        return old.status == new.status and old.hand == new.hand
    if old.status == UNSOLVED:
        return covers(new.hand, old.hand) if new.length == UNBOUNDED else old.hand == own_hand
    return ESCAPED <= old.status <= ESCAPED_BY_CYCLE and old.length <= new.length and covers(new.hand, old.hand)


@native
def write_slot(table: pointer[ProofTable], new: pointer[ProofSlot], own_hand: Tally) -> void:
    free_slot: pointer[ProofSlot] = NULL
    slot: pointer[ProofSlot] = home_slot(table, new.key)
    while slot.status:
        if slot.key == new.key and supersedes(new, slot, own_hand):
            new.effort = max(new.effort, slot.effort)
            slot.status = SUPERSEDED
        if slot.status == SUPERSEDED and free_slot == NULL:
            free_slot = slot
        slot += 1
    if free_slot == NULL:
        free_slot = occupy_slot(table, slot)
    free_slot[0] = new[0]


@native
def store_proof(prover: pointer[Prover], node: pointer[Branch]) -> void:
    proof: pointer[Proof] = address(node.proof)
    slot = declare(ProofSlot)
    memset(address(slot), 0, sizeof(ProofSlot))
    slot.key = node.key
    slot.status = proof.status
    if proof.status == UNSOLVED:
        slot.hand = node.hand
        slot.data = cast(Key, proof.numbers[0]) << 32 | proof.numbers[1]
        slot.stamp = proof.least_ply
        slot.effort = proof.effort
    else:
        slot.hand = proof.hand
        slot.length = proof.length
        slot.effort = min(4 * proof.effort, MAX_EFFORT)
    if proof.status == ESCAPED_BY_CYCLE:
        slot.stamp = prover.generation
        if proof.shallowest != UNBOUNDED:
            slot.data = anchor_at(prover, proof.shallowest)
            slot.flag = proof.shallowest == proof.deepest
    write_slot(address(prover.table), address(slot), node.hand)


@native
def store_mark(prover: pointer[Prover], node: pointer[Branch], status: i32, length: i32, move: Move) -> void:
    """Leave a note on a position, which holds until the serial number changes."""
    slot = declare(ProofSlot)
    slot.key = node.key
    slot.hand = node.hand
    slot.data = prover.serial << 32 | move
    slot.effort = min(8 + 4 * node.proof.effort, MAX_EFFORT)
    slot.length = length
    slot.stamp = node.leftover
    slot.status = status
    slot.flag = node.is_futile
    write_slot(address(prover.table), address(slot), node.hand)


@native
def find_slot(prover: pointer[Prover], node: pointer[Branch], status: i32, length: i32) -> pointer[ProofSlot]:
    """Return the current trace of this very position and length, or an escape that covers both, whatever the path."""
    slot: pointer[ProofSlot] = home_slot(address(prover.table), node.key)
    while slot.status:
        if slot.key == node.key and slot.status == status and (status < ASSUMED or slot.data >> 32 == prover.serial):
            if status == TRACED and slot.hand == node.hand and slot.length == length:
                return slot
            if status != TRACED and covers(slot.hand, node.hand) and slot.length >= length:
                return slot
        slot += 1
    return NULL
