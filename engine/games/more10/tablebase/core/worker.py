"""The search with the MORE10 tablebase as Python sees it. Python deepens it; each depth runs without the GIL."""

from cython import NULL, address, bint, cast, cfunc, compiled, declare, int as i32, nogil, pointer, size_t, sizeof, void

from henka.engine.core.constants import ALL_MOVES, MAX_DEPTH, MAX_PLY, MORE10, NO_MOVE, NO_SCORE, PROVEN
from henka.engine.core.native import Move, count_bits, free, int64_t, native, native_class
from henka.engine.core.native.memory import require, resized
from henka.engine.core.native.stop_flag import Signals
from henka.engine.core.rules.dispatch import as_more10, is_more10
from henka.engine.core.rules.game import Game
from henka.engine.core.rules.key_history import KeyEntry
from henka.engine.core.search.transposition import TranspositionTable
from henka.engine.games.more10.core.constants import MAX_MORE10_MOVES, MORE10_SQUARES
from henka.engine.games.more10.core.position import More10Position, generate_more10

from .constants import DECIDED, FIRST_GUIDE_GROWTH, LOOKAHEAD_DEPTH, OPEN_ENTRY
from .guide import TablebaseGuide, grow_guide, root_guide_at
from .history import (
    Choice,
    GameHistory,
    TablebaseSearchState,
    checked_score,
    empty_history,
    history_with,
    make_choice,
    read_entry,
    settle_choice,
    step_onto,
)
from .probe import TablebaseReader
from .search import TablebaseNode, add_to_node, clear_node, follow_line, guide_of, probe_proof, search_safe_moves


@cfunc
def pieces_on_board(position: pointer[More10Position]) -> i32:
    return count_bits(position.sides[0] | position.sides[1])


@native_class
class TablebaseWorker:
    """Serves one position, in which both sides have pieces, and one thread."""

    state = declare(TablebaseSearchState)
    root = declare(More10Position)
    history_before_root = declare(GameHistory)
    history = declare(GameHistory)
    proven_moves = declare(dict)
    guided_depth = declare(i32)
    # Held so that what `state` points to stays alive.
    sources = declare(tuple)

    def __cinit__(
        self, game: Game, reader: TablebaseReader, tt: TranspositionTable, signals: Signals, node_limit: int64_t
    ) -> None:
        require(is_more10(game.current()) and tt.claim(MORE10), "the tablebase is for MORE10")
        self.root = game.current().of.more10
        require(self.root.sides[0] and self.root.sides[1], "the game is over")
        self.sources = (reader, tt, signals)
        self.proven_moves = {}
        state: pointer[TablebaseSearchState] = address(self.state)
        state.tablebases = address(reader.tablebases)
        state.tt = address(tt.tt)
        state.stop_flag = address(signals.stop_flag)
        state.node_limit = node_limit
        room: size_t = (game.keys.length + 2 * MAX_PLY + 2) * sizeof(KeyEntry)
        state.keys.entries = cast(pointer[KeyEntry], resized(NULL, room))
        self.history = empty_history()
        index: i32
        for index in range(game.keys.length):
            position: pointer[More10Position] = as_more10(game.positions + index)
            if pieces_on_board(position) == pieces_on_board(address(self.root)):
                self.history_before_root = self.history
                self.history = history_with(state, self.history, position, step_onto(state, position))

    if not compiled:
        __init__ = __cinit__

    def __dealloc__(self) -> None:
        free(self.state.keys.entries)

    @cfunc
    def root_choice(self, move: Move, choice: pointer[Choice]) -> bint:
        moves = declare(Move[MAX_MORE10_MOVES])
        legal = [moves[index] for index in range(generate_more10(address(self.root), moves, ALL_MOVES))]
        require(move in legal, "illegal root move")
        make_choice(address(self.state), address(self.root), move, choice)
        return True

    @cfunc
    def settled_root_choice(self, move: Move, choice: pointer[Choice]) -> bint:
        self.root_choice(move, choice)
        with nogil:
            settle_choice(address(self.state), choice, self.history)
        if choice.score == NO_SCORE:
            choice.score = self.proven_moves.get(move, NO_SCORE)
        if choice.score == NO_SCORE:
            probe_proof(address(self.state), choice, self.history)
        return True

    def score(self) -> int | None:
        """Return the root's score by the tablebase, if the history leaves it standing."""
        entry: i32 = read_entry(address(self.state), address(self.root))
        if entry == OPEN_ENTRY:
            return None
        with nogil:
            score: i32 = checked_score(address(self.state), address(self.root), entry, self.history_before_root)
        return None if score == NO_SCORE else score

    def move_score(self, move: Move) -> int | None:
        """Return a root move's score, if it is proven without a search."""
        choice = declare(Choice)
        self.settled_root_choice(move, address(choice))
        return None if choice.score == NO_SCORE else choice.score

    def position_after(self, move: Move) -> tuple[bytes, int, int]:
        """Return the board, the side to move and the entry."""
        choice = declare(Choice)
        self.root_choice(move, address(choice))
        return choice.after.board[:MORE10_SQUARES], choice.after.side, choice.entry

    def accept_proof(self, move: Move, score: i32) -> None:
        """Take it as proven, by other means, that a root move wins."""
        require(DECIDED <= score < PROVEN, "not a win by repetition")
        self.proven_moves[move] = score

    def search(self, guide: TablebaseGuide, depth: i32, moves: list[int]) -> tuple[int, list[int], bool]:
        """Search `moves`, the first one first. Return the score, the best line and whether the search finished."""
        require(1 <= depth <= MAX_DEPTH and 0 < len(moves) <= MAX_MORE10_MOVES, "bad search")
        state: pointer[TablebaseSearchState] = address(self.state)
        state.guide = address(guide.guide)
        node = declare(TablebaseNode)
        self.list_root_choices(moves, address(node))
        is_settled: bint = node.score > 0 or not node.count
        state.nodes += state.nodes == 0
        if not is_settled:
            with nogil:
                self.improve_guide(depth)
            # The guide may have numbered them anew.
            self.list_root_choices(moves, address(node))
            with nogil:
                search_safe_moves(state, address(node), 0, depth, 1 - DECIDED, DECIDED - 1)
        finished = bool(is_settled or not state.aborted)
        if node.move == NO_MOVE or (not finished and node.score <= -DECIDED):
            return node.score, [], finished
        line = declare(Move[2 * MAX_PLY])
        line[0] = node.move
        room: i32 = 2 * MAX_PLY if abs(node.score) >= PROVEN else max(depth, MAX_PLY // 4)
        with nogil:
            length: i32 = follow_line(state, address(self.root), self.history, line, room)
        return node.score, [line[index] for index in range(length)], finished

    @cfunc
    def list_root_choices(self, moves: list[int], node: pointer[TablebaseNode]) -> bint:
        choice = declare(Choice)
        node.history = self.history
        clear_node(node)
        for move in moves:
            self.settled_root_choice(move, address(choice))
            add_to_node(address(self.state), node, address(choice), moves[0])
        return True

    @native
    def improve_guide(self, depth: i32) -> void:
        """Each depth adds twice as many positions as the last."""
        state: pointer[TablebaseSearchState] = address(self.state)
        if not self.guided_depth:
            root_guide_at(state, guide_of(state), address(self.root), self.history.lowest_spoiled)
        if self.guided_depth != depth:
            self.guided_depth = depth
            state.lookahead_depth = min(depth, LOOKAHEAD_DEPTH)
            grow_guide(state, guide_of(state), FIRST_GUIDE_GROWTH << min(depth, 16))

    def recent_positions(self, game: Game) -> list[tuple[bytes, int, int]]:
        """Return the board, the side to move and the entry of each position since the last capture."""
        require(is_more10(game.current()), "the tablebase is for MORE10")
        recent = []
        index: i32
        for index in range(game.keys.length):
            position: pointer[More10Position] = as_more10(game.positions + index)
            if pieces_on_board(position) == pieces_on_board(as_more10(game.current())):
                recent.append(
                    (position.board[:MORE10_SQUARES], position.side, read_entry(address(self.state), position))
                )
        return recent

    def met_damage(self) -> bool:
        return bool(self.state.met_damage)

    def nodes(self) -> int:
        return self.state.nodes

    def seldepth(self) -> int:
        return self.state.seldepth
