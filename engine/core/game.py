"""A game as Python sees it: a first position and the legal moves played since."""

import cython

if not cython.compiled:
    from .constants import (
        ALL_MOVES,
        BLANK,
        MAX_GAME_PLIES,
        MAX_MOVES,
        MAX_PERFT_DEPTH,
        MAX_PLY,
        MORE10,
        MORE10_SQUARES,
        PAWN,
        PIECES,
        SQUARES,
    )
    from .encoding import count_of, piece_of
    from .evaluation import Path, begin_path, evaluate
    from .intrinsics import Key, Move, free, realloc
    from .loading import load_position, require
    from .network import Network
    from .perft import count_sequences
    from .position import (
        Position,
        exchange_reaches,
        generate,
        in_check,
        is_still_legal,
        key_of,
        material_verdict,
        may_declare,
        piece_on,
        play,
        side_to_move,
    )
    from .signals import Signals
    from .trail import Footprint, Trail, extend_trail, last_step, repetition_verdict, shorten_trail


@cython.cfunc
def resized(memory: cython.p_void, size: cython.size_t) -> cython.p_void:
    """Reallocate, or raise and leave the old memory as it is."""
    memory = realloc(memory, size)
    if memory == cython.NULL:
        raise MemoryError
    return memory


@cython.final
@cython.cclass
class Game:
    """Pieces and moves are the numbers of constants.py. Hands and piles are bytes that give a count by piece."""

    positions = cython.declare(cython.pointer[Position])
    capacity = cython.declare(cython.int)
    trail = cython.declare(Trail)

    def __cinit__(self, game: cython.int, board: bytes, side: cython.int, hands: bytes, piles: bytes) -> None:
        self.make_room()
        load_position(self.positions, game, board, side, hands, piles)
        extend_trail(cython.address(self.trail), self.positions)

    if not cython.compiled:
        __init__ = __cinit__

    def __dealloc__(self) -> None:
        free(self.positions)
        free(self.trail.steps)

    @cython.cfunc
    def make_room(self) -> cython.bint:
        if self.trail.length == self.capacity:
            capacity: cython.int = max(16, 2 * self.capacity)
            self.positions = cython.cast(
                cython.pointer[Position], resized(self.positions, capacity * cython.sizeof(Position))
            )
            self.trail.steps = cython.cast(
                cython.pointer[Footprint], resized(self.trail.steps, capacity * cython.sizeof(Footprint))
            )
            self.capacity = capacity
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def current(self) -> cython.pointer[Position]:
        return self.positions + self.trail.length - 1

    def legal_moves(self, wanted: cython.int = ALL_MOVES) -> list[int]:
        moves = cython.declare(Move[MAX_MOVES])
        return [moves[index] for index in range(generate(self.current(), moves, wanted))]

    @cython.ccall
    def is_legal(self, move: Move) -> cython.bint:
        moves = cython.declare(Move[MAX_MOVES])
        index: cython.int
        matches: cython.int = 0
        for index in range(generate(self.current(), moves, ALL_MOVES)):
            matches += moves[index] == move
        return matches != 0

    def shortcut_accepts(self, source: Game, move: Move) -> bool:  # noqa: F821
        """Ask the search's quick legality test about a move that is legal in `source`."""
        require(source.current().game == self.current().game and source.is_legal(move), "the move is foreign")
        return bool(is_still_legal(self.current(), move))

    def push(self, move: Move) -> bool:
        """Play a move if it is legal and the game has room for it, and tell whether it was played."""
        if self.trail.length > MAX_GAME_PLIES or not self.is_legal(move):
            return False
        self.make_room()
        play(self.current() + 1, self.current(), move)
        extend_trail(cython.address(self.trail), self.current() + 1)
        return True

    def pop(self) -> None:
        require(self.trail.length > 1, "no move to take back")
        shorten_trail(cython.address(self.trail))

    def key(self) -> int:
        return key_of(self.current())

    def side(self) -> int:
        return side_to_move(self.current())

    def piece(self, square: cython.int) -> int:
        require(0 <= square < (MORE10_SQUARES if self.current().game == MORE10 else SQUARES), "no such square")
        return piece_on(self.current(), square)

    def board(self) -> bytes:
        return bytes(
            [self.piece(square) for square in range(MORE10_SQUARES if self.current().game == MORE10 else SQUARES)]
        )

    def tallies(self) -> tuple[bytes, bytes]:
        """Return the hands and the piles."""
        hands = bytearray(PIECES)
        piles = bytearray(PIECES)
        side: cython.int
        kind: cython.int
        if self.current().game != MORE10:
            for side in range(2):
                for kind in range(PAWN, BLANK + 1):
                    hands[piece_of(side, kind)] = count_of(self.current().of.shogi.hands[side], kind)
                    piles[piece_of(side, kind)] = count_of(self.current().of.shogi.piles[side], kind)
        return bytes(hands), bytes(piles)

    def is_check(self) -> bool:
        return bool(in_check(self.current()))

    def can_declare(self) -> bool:
        return bool(may_declare(self.current()))

    def has_moves(self) -> bool:
        moves = cython.declare(Move[MAX_MOVES])
        return generate(self.current(), moves, ALL_MOVES) != 0

    def occurrences(self) -> int:
        return last_step(cython.address(self.trail)).occurrences

    def material_verdict(self) -> int:
        return material_verdict(self.current())

    def repetition_verdict(self) -> int:
        return repetition_verdict(cython.address(self.trail), self.current().game)

    def evaluate(self, network: Network | None = None, plies: cython.int = 0) -> int:
        """Score the last position. A network's accumulators begin `plies` earlier, and follow the moves since."""
        require(0 <= plies < min(self.trail.length, MAX_PLY), "no such position")
        path: cython.pointer[Path] = cython.cast(cython.pointer[Path], resized(cython.NULL, cython.sizeof(Path)))
        begin_path(path, self.current() - plies, network)
        score: cython.int = evaluate(path, 0)
        ply: cython.int
        for ply in range(1, plies + 1):
            path.positions[ply] = self.current()[ply - plies]
            path.summed[ply] = 0
        if plies:
            score = evaluate(path, plies)
        free(path)
        return score

    def exchange_reaches(self, move: Move, threshold: cython.short) -> bool:
        require(self.is_legal(move), "illegal move")
        return bool(exchange_reaches(self.current(), move, threshold))

    def perft(self, depth: cython.int, signals: Signals) -> int:
        """Count the move sequences of a length. The count is short if `signals` was stopped."""
        require(0 <= depth <= MAX_PERFT_DEPTH, f"a perft depth is from 0 to {MAX_PERFT_DEPTH}")
        if depth == 0:
            return 1
        root = cython.declare(Position, self.current()[0])
        moves: cython.pointer[Move] = cython.cast(
            cython.pointer[Move], resized(cython.NULL, depth * MAX_MOVES * cython.sizeof(Move))
        )
        with cython.nogil:
            total: Key = count_sequences(cython.address(root), depth, moves, cython.address(signals.alarm))
        free(moves)
        return total
