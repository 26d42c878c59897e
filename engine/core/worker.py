"""One search thread as Python sees it. Python deepens the search; each depth runs here without the GIL."""

import cython

if not cython.compiled:
    from .assessment import finds_mate_or_evaluates
    from .constants import (
        ALL_MOVES,
        GLANCE_WINDOW,
        INFINITE,
        MAX_DEPTH,
        MAX_GAME_PLIES,
        MAX_MOVES,
        MAX_PLY,
        NO_MOVE,
        NO_SCORE,
        PROVEN,
    )
    from .evaluation import begin_path
    from .game import Game, resized
    from .intrinsics import Move, free, int64_t, load_shared, map_pages, memcpy, memset, prefer_huge_pages, unmap_pages
    from .loading import require
    from .network import Network
    from .ordering import Picker, next_move
    from .position import generate, in_check
    from .search import search
    from .search_state import Frame, SearchState, begin_moves, playable_length, rules_salt, table_key
    from .signals import Signals, is_ringing
    from .trail import Footprint
    from .transposition import Recollection, TranspositionTable, recall


@cython.final
@cython.cclass
class Worker:
    """Only `nodes` may be called while another thread is inside `search`."""

    state = cython.declare(cython.pointer[SearchState])
    # Held so that what `state` points to stays alive.
    table = cython.declare(TranspositionTable)
    signals = cython.declare(Signals)
    network = cython.declare(Network)

    def __cinit__(self) -> None:
        self.state = cython.cast(cython.pointer[SearchState], map_pages(cython.sizeof(SearchState)))
        if self.state == cython.NULL:
            raise MemoryError
        self.link(resized(cython.NULL, (MAX_GAME_PLIES + MAX_PLY + 3) * cython.sizeof(Footprint)))

    @cython.cfunc
    @cython.exceptval(check=False)
    def link(self, steps: cython.p_void) -> cython.void:
        self.state.trail.steps = cython.cast(cython.pointer[Footprint], steps)
        ply: cython.int
        for ply in range(MAX_PLY + 3):
            self.state.frames[ply].position = self.state.path.positions + ply

    def clear(self) -> None:
        """Forget everything. This touches every page, so that no later search waits for one."""
        steps: cython.p_void = self.state.trail.steps
        self.table = None
        with cython.nogil:
            prefer_huge_pages(self.state, cython.sizeof(SearchState))
            memset(self.state, 0, cython.sizeof(SearchState))
        self.link(steps)

    def __dealloc__(self) -> None:
        if self.state != cython.NULL:
            free(self.state.trail.steps)
            unmap_pages(self.state, cython.sizeof(SearchState))

    def load(
        self,
        game: Game,
        table: TranspositionTable,
        signals: Signals,
        node_limit: int64_t,
        plies_left: cython.int,
        declares: cython.bint,
        network: Network | None,
    ) -> None:
        """Prepare to search a game's last position. A table serves one kind of game; so does a worker."""
        state: cython.pointer[SearchState] = self.state
        kind: cython.int = game.current().game
        require(self.table is None or state.frames[0].position.game == kind, "this worker serves another game")
        require(table.claim(kind), "this table serves another game")
        self.table = table
        self.signals = signals
        state.table = cython.address(table.table)
        state.alarm = cython.address(signals.alarm)
        self.network = network
        begin_path(cython.address(state.path), game.current(), network)
        state.trail.length = game.trail.length
        memcpy(state.trail.steps, game.trail.steps, game.trail.length * cython.sizeof(Footprint))
        memcpy(state.trail.buckets, game.trail.buckets, cython.sizeof(state.trail.buckets))
        state.root_index = game.trail.length - 1
        state.nodes = 0
        state.node_limit = node_limit
        state.aborted = False
        state.plies_left = plies_left
        state.may_declare = declares
        state.salt = rules_salt(state)

    def search(
        self, depth: cython.int, alpha: cython.int, beta: cython.int, moves: list[int]
    ) -> tuple[int, list[int], bool]:
        """Search `moves`, the first one first. Return the score, the best line and whether the search finished.

        The line is empty if no move beat `alpha`. An unfinished search returns the best that it had found.
        """
        state: cython.pointer[SearchState] = self.state
        self.require_loaded()
        require(1 <= depth <= MAX_DEPTH and -INFINITE <= alpha < beta - 1 < INFINITE, "bad depth or window")
        require(0 < len(moves) < MAX_MOVES, "bad root moves")
        index: cython.int
        for index in range(len(moves)):
            state.root_moves[index] = moves[index]
        state.root_move_count = len(moves)
        state.root_move = self.checked_root_move(moves[0])
        state.root_depth = depth
        state.selective_depth = 0
        with cython.nogil:
            state.aborted = state.aborted or is_ringing(state.alarm)
            score: cython.int = search(state, 0, depth, alpha, beta, False)
        line = [state.frames[0].line[index] for index in range(playable_length(state))]
        return state.root_score if state.aborted else score, line, not state.aborted

    def glance(self, nodes: int64_t) -> tuple[int, int]:
        """Deepen for about `nodes` nodes, as self-play does. Return the move, or NO_MOVE, and its score."""
        state: cython.pointer[SearchState] = self.state
        self.require_loaded()
        require(1 <= nodes <= 1 << 40, "bad node count")
        state.root_move_count = 0
        state.root_move = NO_MOVE
        best: cython.int = 0
        depth: cython.int = 1
        margin: cython.int = 2 * INFINITE
        with cython.nogil:
            # A depth is given time to finish, so starting none after 7/18 of the nodes brings the average to them.
            while (
                depth <= MAX_DEPTH
                and abs(best) < PROVEN
                and (depth == 1 or 18 * state.nodes < 7 * nodes or margin > GLANCE_WINDOW)
            ):
                state.root_depth = depth
                alpha: cython.int = max(-INFINITE, best - margin)
                beta: cython.int = min(INFINITE, best + margin)
                score: cython.int = search(state, 0, depth, alpha, beta, False)
                if state.frames[0].line_length:
                    state.root_move = state.frames[0].line[0]
                if state.aborted:
                    break
                margin = GLANCE_WINDOW if alpha < score < beta else 4 * margin
                depth += alpha < score < beta
                best = score
                state.node_limit = 3 * nodes
        return state.root_move, best

    @cython.cfunc
    def require_loaded(self) -> cython.bint:
        is_loaded: cython.bint = self.table is not None and self.table.game == self.state.frames[0].position.game
        return require(is_loaded, "no position is loaded")

    @cython.cfunc
    def checked_root_move(self, move: Move) -> Move:
        root: cython.pointer[Frame] = self.state.frames
        index: cython.int
        for index in range(generate(root.position, root.picker.moves, ALL_MOVES)):
            if root.picker.moves[index] == move:
                return move
        raise ValueError("illegal root move")

    def ordered_moves(self) -> list[int]:
        """Return the legal moves of the loaded position, the most promising first."""
        self.require_loaded()
        root: cython.pointer[Frame] = self.state.frames
        known = cython.declare(Recollection)
        recall(self.state.table, table_key(self.state), 0, cython.address(known))
        root.evaluation = NO_SCORE
        if not in_check(root.position):
            finds_mate_or_evaluates(self.state, 0, NO_SCORE)
        picker: cython.pointer[Picker] = begin_moves(self.state, 0, known.move, False)
        moves: list[int] = []
        while True:
            move: Move = next_move(picker, root.position)
            if not move:
                return moves
            moves.append(move)

    def nodes(self) -> int:
        return load_shared(cython.address(self.state.nodes))

    def best_move_nodes(self) -> int:
        """Return the nodes that the last search spent on its best move."""
        return self.state.root_effort

    def selective_depth(self) -> int:
        return self.state.selective_depth
