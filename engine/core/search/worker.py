"""One search thread as Python sees it. Python deepens the search; each depth runs here without the GIL."""

from cython import (
    NULL,
    address,
    bint,
    cast,
    cfunc,
    declare,
    int as i32,
    nogil,
    p_char,
    p_void,
    pointer,
    schar as i8,
    short as i16,
    sizeof,
    void,
)

from henka.engine.core.constants import (
    INFINITE,
    MAX_DEPTH,
    MAX_GAME_PLIES,
    MAX_MOVES,
    MAX_PLY,
    NO_MOVE,
    PROVEN,
    TUNING_DEFAULTS,
)
from henka.engine.core.native import (
    Move,
    free,
    int64_t,
    load_shared,
    map_pages,
    memcpy,
    memset,
    native_class,
    prefer_huge_pages,
    unmap_pages,
)
from henka.engine.core.native.memory import require, resized
from henka.engine.core.native.stop_flag import Signals, should_stop
from henka.engine.core.nnue.evaluation import begin_path
from henka.engine.core.nnue.network import Network
from henka.engine.core.rules.dispatch import POLICY_FEATURES
from henka.engine.core.rules.game import Game
from henka.engine.core.rules.key_history import KeyEntry
from henka.engine.core.rules.position import in_check, is_legal

from .movepick import MovePicker, next_move
from .parameters import ASPIRATION_VOLATILITY, ASPIRATION_WINDOW, SELF_PLAY_WINDOW
from .scaling import widened
from .search import search
from .stand_off import count_idle_plies, plus_toll, root_toll
from .state import Frame, OddsSampler, SearchState, begin_moves, enter_node, rules_salt
from .static_eval import mate_in_one_or_evaluate
from .terminal import playable_length
from .transposition import TranspositionTable, TTEntry


@native_class
class Worker:
    """Only `nodes` may be called while another thread is inside `search`."""

    state = declare(pointer[SearchState])
    # Held so that what `state` points to stays alive.
    tt = declare(TranspositionTable)
    signals = declare(Signals)
    network = declare(Network)
    policy = declare(bytes)
    idle = declare(i32)

    def __cinit__(self) -> None:
        self.state = cast(pointer[SearchState], map_pages(sizeof(SearchState)))
        if self.state == NULL:
            raise MemoryError
        self.link(resized(NULL, (MAX_GAME_PLIES + MAX_PLY + 3) * sizeof(KeyEntry)))

    @cfunc
    def link(self, entries: p_void) -> void:
        self.state.keys.entries = cast(pointer[KeyEntry], entries)
        ply: i32
        for ply in range(MAX_PLY + 3):
            self.state.frames[ply].position = self.state.path.positions + ply

    def clear(self) -> None:
        """Forget everything. This touches every page, so that no later search waits for one."""
        entries: p_void = self.state.keys.entries
        self.tt = None
        with nogil:
            prefer_huge_pages(self.state, sizeof(SearchState))
            memset(self.state, 0, sizeof(SearchState))
        self.link(entries)

    def __dealloc__(self) -> None:
        if self.state != NULL:
            free(self.state.keys.entries)
            unmap_pages(self.state, sizeof(SearchState))

    def load(
        self,
        game: Game,
        tt: TranspositionTable,
        signals: Signals,
        node_limit: int64_t,
        plies_left: i32,
        declaration_bonuses: tuple[int, int] | None,
        network: Network | None,
        policy: bytes,
    ) -> None:
        """Prepare to search a game's last position. A table serves one kind of game; so does a worker.

        Without `declaration_bonuses`, nobody may declare. An empty `policy` is none.
        """
        state: pointer[SearchState] = self.state
        kind: i32 = game.current().game
        require(self.tt is None or state.frames[0].position.game == kind, "this worker serves another game")
        require(tt.claim(kind), "this table serves another game")
        require(len(policy) in (0, POLICY_FEATURES), "wrong size of policy")
        self.policy = policy
        state.policy = cast(pointer[i8], cast(p_char, policy)) if len(policy) else NULL
        self.tt = tt
        self.signals = signals
        state.tt = address(tt.tt)
        state.stop_flag = address(signals.stop_flag)
        self.network = network
        begin_path(address(state.path), game.current(), network)
        state.keys.length = game.keys.length
        memcpy(state.keys.entries, game.keys.entries, game.keys.length * sizeof(KeyEntry))
        memcpy(state.keys.buckets, game.keys.buckets, sizeof(state.keys.buckets))
        state.root_index = game.keys.length - 1
        state.nodes = 0
        state.node_limit = node_limit
        state.aborted = False
        state.plies_left = plies_left
        state.may_declare = declaration_bonuses is not None
        state.declaration_bonuses[0], state.declaration_bonuses[1] = declaration_bonuses or (0, 0)
        state.salt = rules_salt(state)
        state.idle_toll = 0
        self.idle = count_idle_plies(game.positions, address(game.keys))

    def idle_plies(self) -> int:
        """Return for how long the loaded game has stood still."""
        return self.idle

    def charge_idle_moves(self, toll: i32) -> None:
        """Until the next `load`, the root scores a move that only waits so many centipawns lower."""
        require(0 <= toll <= 1000, "no such toll")
        self.state.idle_toll = toll

    def with_toll(self, score: i32, move: Move, sign: i32) -> int:
        """Take a root move's toll off its score if `sign` is -1, and give it back if it is 1."""
        if not self.state.idle_toll:
            return score
        require(is_legal(self.state.frames[0].position, move) and abs(sign) == 1, "illegal root move")
        return plus_toll(score, sign * root_toll(self.state, move))

    def search(self, depth: i32, alpha: i32, beta: i32, moves: list[int]) -> tuple[int, list[int], bool]:
        """Search `moves`, the first one first. Return the score, the best line and whether the search finished.

        The line is empty if no move beat `alpha`. An unfinished search returns the best that it had found.
        """
        state: pointer[SearchState] = self.state
        self.require_loaded()
        require(1 <= depth <= MAX_DEPTH and -INFINITE <= alpha < beta - 1 < INFINITE, "bad depth or window")
        require(len(moves) > 0, "bad root moves")
        self.choose_among(moves)
        state.root_depth = depth
        state.seldepth = 0
        with nogil:
            state.aborted = state.aborted or should_stop(state.stop_flag)
            score: i32 = search(state, 0, depth, alpha, beta, False)
        pv = [state.frames[0].pv[index] for index in range(playable_length(state))]
        return state.root_score if state.aborted else score, pv, not state.aborted

    def fixed_node_search(self, nodes: int64_t, moves: list[int]) -> tuple[int, int]:
        """Deepen for about `nodes` nodes, as self-play does. Return the move, or NO_MOVE, and its score.

        Without `moves` to choose among, it takes them all, and prunes them as at any other node.
        """
        state: pointer[SearchState] = self.state
        self.require_loaded()
        require(1 <= nodes <= 1 << 40, "bad node count")
        self.choose_among(moves)
        best: i32 = 0
        scored: Move = NO_MOVE
        depth: i32 = 1
        margin: i32 = 2 * INFINITE
        with nogil:
            # A depth is given time to finish, so starting none after 13/32 of the nodes brings the average to them.
            while (
                depth <= MAX_DEPTH
                and abs(best) < PROVEN
                and (depth == 1 or 32 * state.nodes < 13 * nodes or margin > SELF_PLAY_WINDOW)
            ):
                state.root_depth = depth
                alpha: i32 = max(-INFINITE, best - margin)
                beta: i32 = min(INFINITE, best + margin)
                score: i32 = search(state, 0, depth, alpha, beta, False)
                if state.frames[0].pv_length:
                    state.root_move = state.frames[0].pv[0]
                if state.aborted:
                    break
                margin = SELF_PLAY_WINDOW if alpha < score < beta else 4 * margin
                depth += alpha < score < beta
                best = score
                scored = state.root_move
                state.node_limit = 3 * nodes
        return state.root_move, self.with_toll(best, scored, 1) if scored else best

    def sampled_search(self, nodes: int64_t, steps: dict[int, int]) -> bytes:
        """Return rows of 16-bit numbers about some of the moves of a `fixed_node_search`.

        A row has whether the move beat alpha, the depth, whether it captures, its odds, and how those change if each
        parameter that `steps` numbers grows by its step.
        """
        sampler: pointer[OddsSampler] = address(self.state.odds_sampler)
        require(len(steps) <= 128 and all(0 <= place < len(TUNING_DEFAULTS) for place in steps), "no such parameter")
        for index, place in enumerate(steps):
            sampler.places[index], sampler.steps[index] = place, steps[place]
        rows = bytearray(2 << 20)
        sampler.parameters, sampler.row, sampler.room = len(steps), cast(pointer[i16], cast(p_char, rows)), 1 << 20
        try:
            self.fixed_node_search(nodes, [])
            return bytes(rows[: 2 * ((1 << 20) - sampler.room)])
        finally:
            sampler.room = 0

    @cfunc
    def choose_among(self, moves: list[int]) -> bint:
        state: pointer[SearchState] = self.state
        require(len(moves) < MAX_MOVES, "bad root moves")
        index: i32
        for index in range(len(moves)):
            state.root_moves[index] = moves[index]
        state.root_move_count = len(moves)
        state.root_move = moves[0] if moves else NO_MOVE
        return require(not moves or is_legal(state.frames[0].position, state.root_move), "illegal root move")

    @cfunc
    def require_loaded(self) -> bint:
        is_loaded: bint = self.tt is not None and self.tt.game == self.state.frames[0].position.game
        return require(is_loaded, "no position is loaded")

    def ordered_moves(self) -> list[int]:
        """Return the legal moves of the loaded position, the most promising first."""
        self.require_loaded()
        root: pointer[Frame] = self.state.frames
        tt_entry = declare(TTEntry)
        enter_node(self.state, 0, address(tt_entry))
        if not in_check(root.position):
            mate_in_one_or_evaluate(self.state, 0, address(tt_entry))
        picker: pointer[MovePicker] = begin_moves(self.state, 0, tt_entry.move, False)
        moves: list[int] = []
        while True:
            move: Move = next_move(picker, root.position)
            if not move:
                return moves
            moves.append(move)

    def nodes(self) -> int:
        return load_shared(address(self.state.nodes))

    def aspiration_window(self) -> int:
        """Ask only once the position has been searched."""
        return max(1, widened(ASPIRATION_WINDOW, self.state.frames, ASPIRATION_VOLATILITY))

    def best_move_nodes(self) -> int:
        """Return the nodes that the last search spent on its best move."""
        return self.state.best_move_nodes

    def seldepth(self) -> int:
        return self.state.seldepth
