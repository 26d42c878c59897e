"""A game as Python sees it: a first position and the legal moves played since."""

from cython import NULL, address, bint, cast, cfunc, compiled, declare, int as i32, nogil, pointer, short as i16, sizeof

from henka.engine.core.constants import (
    ALL_MOVES,
    CAPTURES,
    HELD_KINDS,
    MAX_GAME_PLIES,
    MAX_MOVES,
    MAX_PERFT_DEPTH,
    MAX_PLY,
    PIECES,
)
from henka.engine.core.native import Bitboard, Key, Move, free, lowest_square, native, native_class
from henka.engine.core.native.memory import require, resized
from henka.engine.core.native.stop_flag import Signals
from henka.engine.core.nnue.evaluation import Path, begin_path, evaluate
from henka.engine.core.nnue.network import Network

from .dispatch import (
    AttackMaps,
    Position,
    checkers_of,
    find_attack_maps,
    find_check_squares,
    generate,
    generate_captures,
    generate_checks_and_promotions,
    held_counts,
    is_still_legal,
    key_of,
    load_position,
    material_verdict,
    may_declare,
    may_reset,
    piece_on,
    play,
    see_at_least,
    side_to_move,
    square_count,
)
from .encoding import count_of, piece_of
from .key_history import KeyEntry, KeyHistory, last_key, pop_key
from .perft import perft_nodes
from .position import in_check, is_legal, push_position, repetition_verdict


@native_class
class Game:
    """Pieces and moves are the numbers of constants.py. Hands and piles are bytes that give a count by piece."""

    positions = declare(pointer[Position])
    capacity = declare(i32)
    keys = declare(KeyHistory)

    def __cinit__(self, game: i32, board: bytes, side: i32, hands: bytes, piles: bytes) -> None:
        self.make_room()
        load_position(self.positions, game, board, side, hands, piles)
        push_position(address(self.keys), self.positions)

    if not compiled:
        __init__ = __cinit__

    def __dealloc__(self) -> None:
        free(self.positions)
        free(self.keys.entries)

    @cfunc
    def make_room(self) -> bint:
        if self.keys.length == self.capacity:
            capacity: i32 = max(16, 2 * self.capacity)
            self.positions = cast(pointer[Position], resized(self.positions, capacity * sizeof(Position)))
            self.keys.entries = cast(pointer[KeyEntry], resized(self.keys.entries, capacity * sizeof(KeyEntry)))
            self.capacity = capacity
        return True

    @native
    def current(self) -> pointer[Position]:
        return self.positions + self.keys.length - 1

    def legal_moves(self, wanted: i32 = ALL_MOVES) -> list[int]:
        moves = declare(Move[MAX_MOVES])
        count: i32
        if wanted == CAPTURES:
            maps = declare(AttackMaps)
            find_attack_maps(self.current(), address(maps))
            count = generate_captures(self.current(), address(maps), moves)
        else:
            count = generate(self.current(), moves, wanted)
        return [moves[index] for index in range(count)]

    def checks_and_promotions(self) -> list[int] | None:
        """Return the quiet moves that a futile node still searches, or None if this position is never one."""
        if in_check(self.current()) or may_reset(self.current()):
            return None
        moves = declare(Move[MAX_MOVES])
        squares = declare(Bitboard[16])
        find_check_squares(self.current(), squares)
        return [moves[index] for index in range(generate_checks_and_promotions(self.current(), moves, squares))]

    def is_legal(self, move: Move) -> bool:
        return bool(is_legal(self.current(), move))

    def is_still_legal(self, source: Game, move: Move) -> bool:  # noqa: F821
        """Ask the search's quick legality test about a move that is legal in `source`."""
        require(source.current().game == self.current().game and source.is_legal(move), "the move is foreign")
        return bool(is_still_legal(self.current(), move))

    def push(self, move: Move) -> bool:
        """Play a move if it is legal and the game has room for it, and tell whether it was played."""
        if self.keys.length > MAX_GAME_PLIES or not is_legal(self.current(), move):
            return False
        self.make_room()
        play(self.current() + 1, self.current(), move)
        push_position(address(self.keys), self.current() + 1)
        return True

    def pop(self) -> None:
        require(self.keys.length > 1, "no move to take back")
        pop_key(address(self.keys))

    def key(self) -> int:
        return key_of(self.current())

    def side(self) -> int:
        return side_to_move(self.current())

    def piece(self, square: i32) -> int:
        require(0 <= square < square_count(self.current()), "no such square")
        return piece_on(self.current(), square)

    def board(self) -> bytes:
        return bytes([self.piece(square) for square in range(square_count(self.current()))])

    def tallies(self) -> tuple[bytes, bytes]:
        """Return the hands and the piles."""
        hands = bytearray(PIECES)
        piles = bytearray(PIECES)
        side: i32
        kind: i32
        for side in range(2):
            for kind in range(1, HELD_KINDS + 1):
                hands[piece_of(side, kind)] = count_of(held_counts(self.current(), side, False), kind)
                piles[piece_of(side, kind)] = count_of(held_counts(self.current(), side, True), kind)
        return bytes(hands), bytes(piles)

    def is_check(self) -> bool:
        return bool(in_check(self.current()))

    def checkers(self) -> list[int]:
        squares: list[int] = []
        left: Bitboard = checkers_of(self.current())
        while left:
            squares.append(lowest_square(left))
            left &= left - 1
        return squares

    def can_declare(self, bonus: i16) -> bool:
        return bool(may_declare(self.current(), bonus))

    def has_moves(self) -> bool:
        moves = declare(Move[MAX_MOVES])
        return generate(self.current(), moves, ALL_MOVES) != 0

    def occurrences(self) -> int:
        return last_key(address(self.keys)).occurrences

    def material_verdict(self) -> int:
        return material_verdict(self.current())

    def repetition_verdict(self) -> int:
        return repetition_verdict(address(self.keys), self.current())

    def evaluate(self, network: Network | None = None, plies: i32 = 0) -> int:
        """Score the last position. A network's accumulators begin `plies` earlier, and follow the moves since."""
        require(0 <= plies < min(self.keys.length, MAX_PLY), "no such position")
        path: pointer[Path] = cast(pointer[Path], resized(NULL, sizeof(Path)))
        begin_path(path, self.current() - plies, network)
        score: i32 = evaluate(path, 0)
        ply: i32
        for ply in range(1, plies + 1):
            path.positions[ply] = self.current()[ply - plies]
            path.computed[ply] = 0
        if plies:
            score = evaluate(path, plies)
        free(path)
        return score

    def see_at_least(self, move: Move, threshold: i16) -> bool:
        require(self.is_legal(move), "illegal move")
        return bool(see_at_least(self.current(), move, threshold))

    def perft(self, depth: i32, signals: Signals) -> int:
        """Count the move sequences of a length. The count is short if `signals` was stopped."""
        require(0 <= depth <= MAX_PERFT_DEPTH, f"a perft depth is from 0 to {MAX_PERFT_DEPTH}")
        if depth == 0:
            return 1
        root = declare(Position, self.current()[0])
        moves: pointer[Move] = cast(pointer[Move], resized(NULL, depth * MAX_MOVES * sizeof(Move)))
        with nogil:
            total: Key = perft_nodes(address(root), depth, moves, address(signals.stop_flag))
        free(moves)
        return total
