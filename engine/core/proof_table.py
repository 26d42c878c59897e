"""What the mating-problem solver remembers of positions.

A mate holds for every larger hand of the attacker, and an escape for every smaller one. So a settled position is stored
twice: under its own key, and under its board's key with the least or greatest hand for which the result is known.
"""

import cython

if not cython.compiled:
    from .constants import MATED, NO_PROOF, PROOF_GROUP
    from .encoding import Tally
    from .intrinsics import Key

# `to_win` and `to_lose` are the proof and disproof numbers for the side to move. `length` is that of a known mate.
Proof = cython.struct(
    hand=Tally, to_win=cython.int, to_lose=cython.int, length=cython.short, status=cython.short, effort=cython.int
)
ProofSlot = cython.struct(key=Key, proof=Proof)
ProofTable = cython.struct(slots=cython.pointer[ProofSlot], groups=Key)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def at_least(tally: Tally, other: Tally) -> Tally:
    """Return a mask of the kinds of which `tally` has at least as many as `other`."""
    guards: Tally = cython.cast(Tally, 0x8080808080808080)
    flags: Tally = ((tally | guards) - other) & guards
    return flags | (flags - (flags >> 7))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def covers(tally: Tally, other: Tally) -> cython.bint:
    return ~at_least(tally, other) == 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def most_of_each(tally: Tally, other: Tally) -> Tally:
    return other ^ (tally ^ other) & at_least(tally, other)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def least_of_each(tally: Tally, other: Tally) -> Tally:
    return tally ^ (tally ^ other) & at_least(tally, other)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def proof_group(table: cython.pointer[ProofTable], key: Key) -> cython.pointer[ProofSlot]:
    return table.slots + PROOF_GROUP * (cython.cast(cython.uint, key) * table.groups >> 32)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def find_proof(table: cython.pointer[ProofTable], key: Key) -> cython.pointer[ProofSlot]:
    group: cython.pointer[ProofSlot] = proof_group(table, key)
    index: cython.int
    for index in range(PROOF_GROUP):
        if group[index].key == key:
            return group + index
    return cython.NULL


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def applies_to_hand(proof: cython.pointer[Proof], hand: Tally) -> cython.bint:
    return covers(hand, proof.hand) if proof.status == MATED else covers(proof.hand, hand)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def find_general_proof(table: cython.pointer[ProofTable], board_key: Key, hand: Tally) -> cython.pointer[ProofSlot]:
    """Return the escape, or the shortest mate, that is known for a board and a hand."""
    group: cython.pointer[ProofSlot] = proof_group(table, ~board_key)
    found: cython.pointer[ProofSlot] = cython.NULL
    index: cython.int
    for index in range(PROOF_GROUP):
        slot: cython.pointer[ProofSlot] = group + index
        is_match: cython.bint = slot.key == ~board_key and applies_to_hand(cython.address(slot.proof), hand)
        if is_match and (found == cython.NULL or slot.proof.length < found.proof.length):
            found = slot
    return found


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def fill_slot(
    table: cython.pointer[ProofTable], slot: cython.pointer[ProofSlot], key: Key, proof: cython.pointer[Proof]
) -> cython.void:
    """Write to a slot, or if there is none, over the result that cost least to find."""
    effort: cython.int = 0 if slot == cython.NULL else slot.proof.effort
    if slot == cython.NULL:
        group: cython.pointer[ProofSlot] = proof_group(table, key)
        slot = group
        index: cython.int
        for index in range(1, PROOF_GROUP):
            if group[index].proof.effort < slot.proof.effort:
                slot = group + index
    slot.key = key
    slot.proof = proof[0]
    slot.proof.effort = min(effort + proof.effort, NO_PROOF)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def store_general_proof(table: cython.pointer[ProofTable], board_key: Key, proof: cython.pointer[Proof]) -> cython.void:
    group: cython.pointer[ProofSlot] = proof_group(table, ~board_key)
    outdone: cython.pointer[ProofSlot] = cython.NULL
    index: cython.int
    for index in range(PROOF_GROUP):
        slot: cython.pointer[ProofSlot] = group + index
        is_alike: cython.bint = slot.key == ~board_key and slot.proof.status == proof.status
        if is_alike and proof.length <= slot.proof.length and applies_to_hand(proof, slot.proof.hand):
            outdone = slot
    fill_slot(table, outdone, ~board_key, proof)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def settle_proof(
    proof: cython.pointer[Proof], status: cython.int, attacker_to_move: cython.bint, length: cython.int
) -> cython.void:
    mover_wins: cython.bint = (status == MATED) == attacker_to_move
    proof.to_win = 0 if mover_wins else NO_PROOF
    proof.to_lose = NO_PROOF if mover_wins else 0
    proof.status = status
    proof.length = length
