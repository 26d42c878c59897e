"""What the mating-problem solver remembers of positions.

A mate holds for every larger hand of the attacker, and an escape for every smaller one. So a settled position is stored
twice: under its own key, and under its board's key with the least or greatest hand for which the result is known.
"""

from cython import NULL, address, bint, cast, int as i32, pointer, short as i16, struct, uint as u32, void

from henka.engine.core.native import Key, native, native_inline
from henka.engine.core.rules.encoding import Tally

from .constants import MATED, NO_PROOF, PROOF_GROUP

# `to_win` and `to_lose` are the proof and disproof numbers for the side to move. `length` is that of a known mate.
Proof = struct(hand=Tally, to_win=i32, to_lose=i32, length=i16, status=i16, effort=i32)
ProofSlot = struct(key=Key, proof=Proof)
ProofTable = struct(slots=pointer[ProofSlot], groups=Key)


@native_inline
def at_least(tally: Tally, other: Tally) -> Tally:
    """Return a mask of the kinds of which `tally` has at least as many as `other`."""
    guards: Tally = cast(Tally, 0x8080808080808080)
    flags: Tally = ((tally | guards) - other) & guards
    return flags | (flags - (flags >> 7))


@native_inline
def covers(tally: Tally, other: Tally) -> bint:
    return ~at_least(tally, other) == 0


@native_inline
def most_of_each(tally: Tally, other: Tally) -> Tally:
    return other ^ (tally ^ other) & at_least(tally, other)


@native_inline
def least_of_each(tally: Tally, other: Tally) -> Tally:
    return tally ^ (tally ^ other) & at_least(tally, other)


@native_inline
def proof_group(table: pointer[ProofTable], key: Key) -> pointer[ProofSlot]:
    return table.slots + PROOF_GROUP * (cast(u32, key) * table.groups >> 32)


@native_inline
def find_proof(table: pointer[ProofTable], key: Key) -> pointer[ProofSlot]:
    group: pointer[ProofSlot] = proof_group(table, key)
    index: i32
    for index in range(PROOF_GROUP):
        if group[index].key == key:
            return group + index
    return NULL


@native_inline
def applies_to_hand(proof: pointer[Proof], hand: Tally) -> bint:
    return covers(hand, proof.hand) if proof.status == MATED else covers(proof.hand, hand)


@native_inline
def find_general_proof(table: pointer[ProofTable], board_key: Key, hand: Tally) -> pointer[ProofSlot]:
    """Return the escape, or the shortest mate, that is known for a board and a hand."""
    group: pointer[ProofSlot] = proof_group(table, ~board_key)
    found: pointer[ProofSlot] = NULL
    index: i32
    for index in range(PROOF_GROUP):
        slot: pointer[ProofSlot] = group + index
        is_match: bint = slot.key == ~board_key and applies_to_hand(address(slot.proof), hand)
        if is_match and (found == NULL or slot.proof.length < found.proof.length):
            found = slot
    return found


@native
def fill_slot(table: pointer[ProofTable], slot: pointer[ProofSlot], key: Key, proof: pointer[Proof]) -> void:
    """Write to a slot, or if there is none, over the result that cost least to find."""
    effort: i32 = 0 if slot == NULL else slot.proof.effort
    if slot == NULL:
        group: pointer[ProofSlot] = proof_group(table, key)
        slot = group
        index: i32
        for index in range(1, PROOF_GROUP):
            if group[index].proof.effort < slot.proof.effort:
                slot = group + index
    slot.key = key
    slot.proof = proof[0]
    slot.proof.effort = min(effort + proof.effort, NO_PROOF)


@native
def store_general_proof(table: pointer[ProofTable], board_key: Key, proof: pointer[Proof]) -> void:
    group: pointer[ProofSlot] = proof_group(table, ~board_key)
    outdone: pointer[ProofSlot] = NULL
    index: i32
    for index in range(PROOF_GROUP):
        slot: pointer[ProofSlot] = group + index
        is_alike: bint = slot.key == ~board_key and slot.proof.status == proof.status
        if is_alike and proof.length <= slot.proof.length and applies_to_hand(proof, slot.proof.hand):
            outdone = slot
    fill_slot(table, outdone, ~board_key, proof)


@native_inline
def settle_proof(proof: pointer[Proof], status: i32, attacker_to_move: bint, length: i32) -> void:
    mover_wins: bint = (status == MATED) == attacker_to_move
    proof.to_win = 0 if mover_wins else NO_PROOF
    proof.to_lose = NO_PROOF if mover_wins else 0
    proof.status = status
    proof.length = length
