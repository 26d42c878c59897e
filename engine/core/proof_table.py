"""What the mating-problem solver remembers of positions."""

import cython

if not cython.compiled:
    from .constants import MATED, NO_PROOF, UNSOLVED
    from .intrinsics import Key, int64_t

# `to_win` and `to_lose` are the proof and disproof numbers for the side to move. `length` is that of a known mate.
Proof = cython.struct(to_win=cython.int, to_lose=cython.int, length=cython.short, status=cython.short)
ProofSlot = cython.struct(key=Key, proof=Proof, effort=cython.uint)
ProofTable = cython.struct(slots=cython.pointer[ProofSlot], groups=Key)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def proof_group(table: cython.pointer[ProofTable], key: Key) -> cython.pointer[ProofSlot]:
    return table.slots + 4 * (cython.cast(cython.uint, key >> 8) * table.groups >> 32)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def find_proof(table: cython.pointer[ProofTable], key: Key) -> cython.pointer[ProofSlot]:
    group: cython.pointer[ProofSlot] = proof_group(table, key)
    index: cython.int
    for index in range(4):
        if group[index].key == key and group[index].effort:
            return group + index
    return cython.NULL


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def store_proof(
    table: cython.pointer[ProofTable], key: Key, proof: cython.pointer[Proof], effort: int64_t
) -> cython.void:
    """Store a result, in the place of the one that cost least to find."""
    slot: cython.pointer[ProofSlot] = find_proof(table, key)
    if slot == cython.NULL:
        group: cython.pointer[ProofSlot] = proof_group(table, key)
        slot = group
        index: cython.int
        for index in range(1, 4):
            if group[index].effort < slot.effort:
                slot = group + index
        slot.effort = 0
    slot.key = key
    slot.proof = proof[0]
    slot.effort = min(slot.effort + effort + (1 if proof.status == UNSOLVED else 16), NO_PROOF)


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
