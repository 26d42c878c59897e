"""The proof-number search as Python sees it."""

from cython import NULL, address, bint, cast, cfunc, compiled, declare, int as i32, nogil, p_void, pointer, sizeof

from henka.engine.core.constants import MAX_HASH_MEGABYTES, NO_MOVE
from henka.engine.core.native import Move, int64_t, map_pages, native_class, unmap_pages
from henka.engine.core.native.memory import require
from henka.engine.core.native.stop_flag import Signals
from henka.engine.core.rules.dispatch import as_shogi, is_shogi
from henka.engine.core.rules.game import Game
from henka.engine.games.shogi.core.checks import generate_checks
from henka.engine.games.shogi.core.position import ShogiPosition

from .branches import name_node, start_branch
from .constants import ESCAPED, ESCAPED_BY_CYCLE, MATED, TIE_NODES, UNBOUNDED, UNSOLVED
from .dfpn import prove_fully
from .escapes import escape_is_real
from .lines import step_along_line, trace_first_position
from .probing import probe_branch, store_proof
from .proof_table import open_proof_table, unmap_proof_table
from .state import Branch, Prover, is_solved, settle_proof
from .watch import Poller, Watch, count_proof_node, must_halt


@native_class
class MateProver:
    """`poll` is called every few milliseconds of a search. What it raises ends the search, and reaches its caller."""

    prover = declare(pointer[Prover])
    signals = declare(Signals)
    poller = declare(Poller)

    def __cinit__(self, attacker: i32, megabytes: i32, signals: Signals) -> None:
        require(0 <= attacker <= 1 and 1 <= megabytes <= MAX_HASH_MEGABYTES, "no such side or table size")
        self.signals = signals
        self.prover = cast(pointer[Prover], map_pages(sizeof(Prover)))
        if self.prover == NULL or not open_proof_table(address(self.prover.table), megabytes):
            raise MemoryError
        self.prover.attacker = attacker
        self.prover.watch.stop_flag = address(signals.stop_flag)
        self.poller = Poller()
        self.prover.watch.poller = cast(p_void, self.poller)

    if not compiled:
        __init__ = __cinit__

    def __dealloc__(self) -> None:
        if self.prover != NULL:
            unmap_proof_table(address(self.prover.table))
            unmap_pages(self.prover, sizeof(Prover))

    def nodes(self) -> int:
        return self.prover.watch.nodes

    def omit_futile(self) -> None:
        """From now on, leave futile interpositions out of lengths and lines. Call this before any bounded search."""
        self.prover.omits_futile = True

    def forget_cycles(self) -> None:
        """Stop believing the escapes that may have been carried over from another path."""
        self.prover.generation = (self.prover.generation + 1) % UNBOUNDED

    def checks(self, game: Game) -> list[int]:
        require(is_shogi(game.current()), "no such mating problem")
        moves: pointer[Move] = self.prover.moves
        return [moves[index] for index in range(generate_checks(as_shogi(game.current()), moves))]

    def solve(self, game: Game, within: i32, nodes: int64_t, poll: object) -> tuple[int, int]:
        """Look for a mate of at most `within` plies. Return MATED and its length, ESCAPED, or UNSOLVED if cut short."""
        root = declare(Branch)
        prover: pointer[Prover] = self.prover
        self.begin(nodes, 0, poll)
        while not prover.watch.aborted:
            self.load(game, within, address(root))
            with nogil:
                probe_branch(prover, address(root))
                if not is_solved(address(root.proof)):
                    prove_fully(prover, 0, 0, address(root))
                if root.proof.status == ESCAPED_BY_CYCLE and escape_is_real(prover, address(root)):
                    settle_proof(address(root.proof), ESCAPED, within, root.hand)
                    store_proof(prover, address(root))
            if root.proof.status == MATED or root.proof.status == ESCAPED:
                self.poller.finish()
                return root.proof.status, root.proof.length
            if not prover.watch.aborted:
                self.forget_cycles()
        self.poller.finish()
        return UNSOLVED, 0

    def line(
        self, game: Game, length: i32, nodes: int64_t, grace: int64_t, poll: object
    ) -> list[tuple[int, int]] | None:
        """Return the main line of a mate of at most `length` plies: each move, with the length from before it.

        The first `grace` nodes ignore the stop flag. None means that the work was cut short.
        """
        node = declare(Branch)
        prover: pointer[Prover] = self.prover
        move: Move = NO_MOVE
        steps: list[tuple[int, int]] = []
        self.begin(nodes, grace, poll)
        prover.ties_until = prover.watch.nodes + TIE_NODES + 2 * length
        while not prover.watch.aborted:
            if not steps:
                prover.serial += 1
                self.load(game, length, address(node))
            expected: i32 = node.bound
            with nogil:
                is_traced: bint = trace_first_position(prover, address(node), address(move))
            if not is_traced:
                self.forget_cycles()
            if not is_traced or (steps and node.proof.length < expected):
                steps.clear()
            elif node.proof.length == 0:
                self.poller.finish()
                return steps
            else:
                steps.append((move, node.proof.length))
                step_along_line(prover, address(node), move)
                count_proof_node(address(prover.watch))
        self.poller.finish()
        return None

    @cfunc
    def load(self, game: Game, within: i32, root: pointer[Branch]) -> bint:
        require(is_shogi(game.current()) and 0 <= within <= UNBOUNDED, "no such mating problem")
        position: pointer[ShogiPosition] = as_shogi(game.current())
        require(position.side == self.prover.attacker or position.checkers != 0, "the defender is not in check")
        self.prover.positions[0] = position[0]
        name_node(self.prover, start_branch(root, NO_MOVE, within), position)
        return True

    @cfunc
    def begin(self, nodes: int64_t, grace: int64_t, poll: object) -> bint:
        watch: pointer[Watch] = address(self.prover.watch)
        watch.node_limit = watch.nodes + nodes
        watch.grace = watch.nodes + grace
        watch.aborted = nodes <= 0
        must_halt(watch, False)
        self.poller.callback = poll
        return True
