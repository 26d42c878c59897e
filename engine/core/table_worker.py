"""The search with the MORE10 table as Python sees it. Python deepens it; each depth runs without the GIL."""

import cython

if not cython.compiled:
    from .constants import (
        ALL_MOVES,
        DECIDED,
        MAX_DEPTH,
        MAX_MORE10_MOVES,
        MAX_PLY,
        MORE10,
        MORE10_SQUARES,
        NO_MOVE,
        NO_SCORE,
        OPEN_ENTRY,
        PROVEN,
    )
    from .game import Game, resized
    from .intrinsics import Move, count_bits, free, int64_t
    from .loading import require
    from .more10_position import More10Position, generate_more10
    from .position import as_more10
    from .signals import Signals
    from .table_history import (
        Choice,
        Fight,
        Past,
        checked_score,
        make_choice,
        no_past,
        past_with,
        read_entry,
        settle_choice,
        step_onto,
    )
    from .table_probe import TableReader
    from .table_search import Fork, add_to_fork, clear_fork, follow_line, recall_proof, search_fork
    from .trail import Footprint
    from .transposition import TranspositionTable


@cython.cfunc
def pieces_on_board(position: cython.pointer[More10Position]) -> cython.int:
    return count_bits(position.sides[0] | position.sides[1])


@cython.final
@cython.cclass
class TableWorker:
    """Serves one position, in which both sides have pieces, and one thread."""

    fight = cython.declare(Fight)
    root = cython.declare(More10Position)
    past_before_root = cython.declare(Past)
    past = cython.declare(Past)
    proven_moves = cython.declare(dict)
    # Held so that what `fight` points to stays alive.
    sources = cython.declare(tuple)

    def __cinit__(
        self, game: Game, reader: TableReader, table: TranspositionTable, signals: Signals, node_limit: int64_t
    ) -> None:
        require(game.current().game == MORE10 and table.claim(MORE10), "the table is for MORE10")
        self.root = game.current().of.more10
        require(self.root.sides[0] and self.root.sides[1], "the game is over")
        self.sources = (reader, table, signals)
        self.proven_moves = {}
        fight: cython.pointer[Fight] = cython.address(self.fight)
        fight.shelf = cython.address(reader.shelf)
        fight.table = cython.address(table.table)
        fight.alarm = cython.address(signals.alarm)
        fight.node_limit = node_limit
        fight.stepping_stone.game = MORE10
        room: cython.size_t = (game.trail.length + 2 * MAX_PLY + 2) * cython.sizeof(Footprint)
        fight.trail.steps = cython.cast(cython.pointer[Footprint], resized(cython.NULL, room))
        self.past = no_past()
        index: cython.int
        for index in range(game.trail.length):
            position: cython.pointer[More10Position] = as_more10(game.positions + index)
            if pieces_on_board(position) == pieces_on_board(cython.address(self.root)):
                self.past_before_root = self.past
                self.past = past_with(fight, self.past, position, step_onto(fight, position))

    if not cython.compiled:
        __init__ = __cinit__

    def __dealloc__(self) -> None:
        free(self.fight.trail.steps)

    @cython.cfunc
    def root_choice(self, move: Move, choice: cython.pointer[Choice]) -> cython.bint:
        moves = cython.declare(Move[MAX_MORE10_MOVES])
        legal = [moves[index] for index in range(generate_more10(cython.address(self.root), moves, ALL_MOVES))]
        require(move in legal, "illegal root move")
        make_choice(cython.address(self.fight), cython.address(self.root), move, choice)
        return True

    @cython.cfunc
    def settled_root_choice(self, move: Move, choice: cython.pointer[Choice]) -> cython.bint:
        self.root_choice(move, choice)
        with cython.nogil:
            settle_choice(cython.address(self.fight), choice, self.past)
        if choice.score == NO_SCORE:
            choice.score = self.proven_moves.get(move, NO_SCORE)
        if choice.score == NO_SCORE:
            recall_proof(cython.address(self.fight), choice, self.past)
        return True

    def score(self) -> int | None:
        """Return the root's score by the table, if the history leaves it standing."""
        entry: cython.int = read_entry(cython.address(self.fight), cython.address(self.root))
        if entry == OPEN_ENTRY:
            return None
        with cython.nogil:
            score: cython.int = checked_score(
                cython.address(self.fight), cython.address(self.root), entry, self.past_before_root
            )
        return None if score == NO_SCORE else score

    def move_score(self, move: Move) -> int | None:
        """Return a root move's score, if it is proven without a search."""
        choice = cython.declare(Choice)
        self.settled_root_choice(move, cython.address(choice))
        return None if choice.score == NO_SCORE else choice.score

    def position_after(self, move: Move) -> tuple[bytes, int, int]:
        """Return the board, the side to move and the entry."""
        choice = cython.declare(Choice)
        self.root_choice(move, cython.address(choice))
        return choice.after.board[:MORE10_SQUARES], choice.after.side, choice.entry

    def accept_proof(self, move: Move, score: cython.int) -> None:
        """Take it as proven, by other means, that a root move wins."""
        require(DECIDED <= score < PROVEN, "not a win by repetition")
        self.proven_moves[move] = score

    def search(self, depth: cython.int, moves: list[int]) -> tuple[int, list[int], bool]:
        """Search `moves`, the first one first. Return the score, the best line and whether the search finished."""
        require(1 <= depth <= MAX_DEPTH and 0 < len(moves) <= MAX_MORE10_MOVES, "bad search")
        fight: cython.pointer[Fight] = cython.address(self.fight)
        fork = cython.declare(Fork)
        choice = cython.declare(Choice)
        fork.past = self.past
        clear_fork(cython.address(fork))
        for move in moves:
            self.settled_root_choice(move, cython.address(choice))
            add_to_fork(cython.address(fork), cython.address(choice), moves[0])
        is_settled: cython.bint = fork.score > 0 or not fork.count
        fight.nodes += fight.nodes == 0
        if not is_settled:
            with cython.nogil:
                search_fork(fight, cython.address(fork), 0, depth, 1 - DECIDED, DECIDED - 1)
        finished = bool(is_settled or not fight.aborted)
        if fork.move == NO_MOVE or (not finished and fork.score <= -DECIDED):
            return fork.score, [], finished
        line = cython.declare(Move[2 * MAX_PLY])
        line[0] = fork.move
        room: cython.int = 2 * MAX_PLY if abs(fork.score) >= PROVEN else max(depth, MAX_PLY // 4)
        with cython.nogil:
            length: cython.int = follow_line(fight, cython.address(self.root), self.past, line, room)
        return fork.score, [line[index] for index in range(length)], finished

    def recent_positions(self, game: Game) -> list[tuple[bytes, int, int]]:
        """Return the board, the side to move and the entry of each position since the last capture."""
        require(game.current().game == MORE10, "the table is for MORE10")
        recent = []
        index: cython.int
        for index in range(game.trail.length):
            position: cython.pointer[More10Position] = as_more10(game.positions + index)
            if pieces_on_board(position) == pieces_on_board(as_more10(game.current())):
                recent.append(
                    (position.board[:MORE10_SQUARES], position.side, read_entry(cython.address(self.fight), position))
                )
        return recent

    def met_damage(self) -> bool:
        return bool(self.fight.met_damage)

    def nodes(self) -> int:
        return self.fight.nodes

    def selective_depth(self) -> int:
        return self.fight.selective_depth
