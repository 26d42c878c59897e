"""The proof-number search as Python sees it."""

import cython

if not cython.compiled:
    from .constants import (
        ESCAPED_BY_CYCLE,
        MATED,
        MAX_HASH_MEGABYTES,
        MAX_MATE_PLIES,
        MORE10,
        NO_PROOF,
        PROOF_GROUP,
        UNSOLVED,
    )
    from .game import Game
    from .intrinsics import Key, calloc, free, int64_t, memset
    from .loading import require
    from .proof_search import Branch, Prover, look_up_proof, name_branch, prove
    from .proof_table import ProofSlot
    from .signals import Signals, is_ringing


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
        groups: Key = (cython.cast(Key, megabytes) << 20) // (PROOF_GROUP * cython.sizeof(ProofSlot))
        self.prover.table.groups = groups
        self.prover.table.slots = cython.cast(
            cython.pointer[ProofSlot], calloc(PROOF_GROUP * groups, cython.sizeof(ProofSlot))
        )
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
        root = cython.declare(Branch)
        prover: cython.pointer[Prover] = self.prover
        self.look_up(game, within, cython.address(root))
        if root.proof.status == UNSOLVED:
            prover.node_limit = prover.nodes + (more_nodes if more_nodes > 0 else cython.cast(int64_t, 1) << 60)
            prover.aborted = is_ringing(prover.alarm)
            with cython.nogil:
                prove(prover, 0, 0, NO_PROOF, NO_PROOF, cython.address(root.proof))
        return root.proof.status, root.proof.length if root.proof.status == MATED else 0

    def recall(self, game: Game) -> tuple[int, int]:
        """Like `solve`, but from the table alone."""
        root = cython.declare(Branch)
        self.look_up(game, -1, cython.address(root))
        return root.proof.status, root.proof.length if root.proof.status == MATED else 0

    @cython.cfunc
    def look_up(self, game: Game, within: cython.int, root: cython.pointer[Branch]) -> cython.bint:
        require(game.current().game != MORE10 and within <= MAX_MATE_PLIES, "no such mating problem")
        prover: cython.pointer[Prover] = self.prover
        prover.path[0] = game.current()[0]
        prover.is_bounded = within >= 0
        prover.horizon = within if within >= 0 else MAX_MATE_PLIES
        memset(root, 0, cython.sizeof(Branch))
        name_branch(prover, root, prover.path)
        return look_up_proof(prover, root, 0)

    def forget_cycles(self) -> None:
        slots: cython.pointer[ProofSlot] = self.prover.table.slots
        index: Key
        with cython.nogil:
            for index in range(PROOF_GROUP * self.prover.table.groups):
                if slots[index].proof.status == ESCAPED_BY_CYCLE:
                    memset(slots + index, 0, cython.sizeof(ProofSlot))

    def nodes(self) -> int:
        return self.prover.nodes
