"""The proof-number search as Python sees it."""

from cython import NULL, address, bint, cast, cfunc, compiled, declare, int as i32, nogil, pointer, sizeof

from henka.engine.core.constants import MAX_HASH_MEGABYTES
from henka.engine.core.native import Key, calloc, free, int64_t, memset, native_class
from henka.engine.core.native.memory import require
from henka.engine.core.native.stop_flag import Signals, should_stop
from henka.engine.core.rules.dispatch import is_shogi
from henka.engine.core.rules.game import Game

from .constants import ESCAPED_BY_CYCLE, MATED, MAX_MATE_PLIES, NO_PROOF, PROOF_GROUP, UNSOLVED
from .dfpn import Branch, Prover, look_up_proof, name_branch, prove
from .proof_table import ProofSlot


@native_class
class MateProver:
    prover = declare(pointer[Prover])
    signals = declare(Signals)

    def __cinit__(self, attacker: i32, megabytes: i32, signals: Signals) -> None:
        require(0 <= attacker <= 1 and 1 <= megabytes <= MAX_HASH_MEGABYTES, "no such side or table size")
        self.signals = signals
        self.prover = cast(pointer[Prover], calloc(1, sizeof(Prover)))
        if self.prover == NULL:
            raise MemoryError
        self.prover.attacker = attacker
        self.prover.stop_flag = address(signals.stop_flag)
        groups: Key = (cast(Key, megabytes) << 20) // (PROOF_GROUP * sizeof(ProofSlot))
        self.prover.table.groups = groups
        self.prover.table.slots = cast(pointer[ProofSlot], calloc(PROOF_GROUP * groups, sizeof(ProofSlot)))
        if self.prover.table.slots == NULL:
            raise MemoryError

    if not compiled:
        __init__ = __cinit__

    def __dealloc__(self) -> None:
        if self.prover != NULL:
            free(self.prover.table.slots)
        free(self.prover)

    def solve(self, game: Game, within: i32 = -1, more_nodes: i32 = 0) -> tuple[int, int]:
        """Return the status of a game's last position, and the length of the mate found if there is one.

        `within` bounds the plies, and `more_nodes` the work. UNSOLVED means that the search was cut short.
        """
        root = declare(Branch)
        prover: pointer[Prover] = self.prover
        self.look_up(game, within, address(root))
        if root.proof.status == UNSOLVED:
            prover.node_limit = prover.nodes + (more_nodes if more_nodes > 0 else cast(int64_t, 1) << 60)
            prover.aborted = should_stop(prover.stop_flag)
            with nogil:
                prove(prover, 0, 0, NO_PROOF, NO_PROOF, address(root.proof))
        return root.proof.status, root.proof.length if root.proof.status == MATED else 0

    def probe(self, game: Game) -> tuple[int, int]:
        """Like `solve`, but from the table alone."""
        root = declare(Branch)
        self.look_up(game, -1, address(root))
        return root.proof.status, root.proof.length if root.proof.status == MATED else 0

    @cfunc
    def look_up(self, game: Game, within: i32, root: pointer[Branch]) -> bint:
        require(is_shogi(game.current()) and within <= MAX_MATE_PLIES, "no such mating problem")
        prover: pointer[Prover] = self.prover
        prover.path[0] = game.current()[0]
        prover.is_bounded = within >= 0
        prover.horizon = within if within >= 0 else MAX_MATE_PLIES
        memset(root, 0, sizeof(Branch))
        name_branch(prover, root, prover.path)
        return look_up_proof(prover, root, 0)

    def forget_cycles(self) -> None:
        slots: pointer[ProofSlot] = self.prover.table.slots
        index: Key
        with nogil:
            for index in range(PROOF_GROUP * self.prover.table.groups):
                if slots[index].proof.status == ESCAPED_BY_CYCLE:
                    memset(slots + index, 0, sizeof(ProofSlot))

    def nodes(self) -> int:
        return self.prover.nodes
