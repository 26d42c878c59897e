"""A game as Python sees it: a first position and the legal moves played since."""

from cython import (
    NULL,
    address,
    bint,
    cast,
    cfunc,
    compiled,
    declare,
    int as i32,
    nogil,
    p_char,
    pointer,
    short as i16,
    sizeof,
    uchar as u8,
)

from henka.engine.core.constants import (
    ALL_MOVES,
    CAPTURES,
    HELD_KINDS,
    KIND_MASK,
    MAX_GAME_PLIES,
    MAX_MOVES,
    MAX_PERFT_DEPTH,
    MAX_PLY,
    NO_MOVE,
    PIECES,
    REMEMBERED_MOVES,
    SQUARES,
)
from henka.engine.core.native import (
    Bitboard,
    Key,
    Move,
    free,
    int64_t,
    lowest_square,
    memcpy,
    memset,
    native,
    native_class,
    native_inline,
)
from henka.engine.core.native.memory import require, resized
from henka.engine.core.native.stop_flag import Signals
from henka.engine.core.nnue.evaluation import Path, begin_path, evaluate, note_position
from henka.engine.core.nnue.network import Network

from .dispatch import (
    AttackMaps,
    PolicyContext,
    Position,
    attackers_to,
    checkers_of,
    find_attack_maps,
    find_check_squares,
    generate,
    generate_captures,
    generate_checks_and_promotions,
    generate_pointed_moves,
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
from .position import (
    generate_matching,
    in_check,
    is_legal,
    policy_context_from_scratch,
    push_position,
    repetition_verdict,
)


@cfunc
def listed_squares(squares: Bitboard) -> list[int]:
    listed: list[int] = []
    while squares:
        listed.append(lowest_square(squares))
        squares &= squares - 1
    return listed


@native_class
class Game:
    """Pieces, moves and patterns are the numbers of constants.py. Hands and piles are bytes of a count by piece.

    A lone positional-only argument spares a hot method the tuple that the stable ABI would make for each call.
    """

    positions = declare(pointer[Position])
    # By position: the move that led to it.
    moves = declare(pointer[Move])
    capacity = declare(i32)
    keys = declare(KeyHistory)
    # Legal moves of the last position, once they have been listed. A script's next move is mostly one of them.
    listed = declare(Move[REMEMBERED_MOVES])
    listed_count = declare(i32)

    def __cinit__(self, game: i32, board: bytes, side: i32, hands: bytes, piles: bytes) -> None:
        self.make_room()
        load_position(self.positions, game, board, side, hands, piles)
        push_position(address(self.keys), self.positions)

    if not compiled:
        __init__ = __cinit__

    def __dealloc__(self) -> None:
        free(self.positions)
        free(self.moves)
        free(self.keys.entries)

    @cfunc
    def make_room(self) -> bint:
        if self.keys.length == self.capacity:
            capacity: i32 = max(2, 4 * self.capacity)
            self.positions = cast(pointer[Position], resized(self.positions, capacity * sizeof(Position)))
            self.keys.entries = cast(pointer[KeyEntry], resized(self.keys.entries, capacity * sizeof(KeyEntry)))
            self.moves = cast(pointer[Move], resized(self.moves, capacity * sizeof(Move)))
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

    def pointed_moves(self) -> list[int] | None:
        """Return the quiet moves that a node near the leaves lists, or None if here it lists them all."""
        if in_check(self.current()) or may_reset(self.current()):
            return None
        moves = declare(Move[MAX_MOVES])
        context = declare(PolicyContext)
        policy_context_from_scratch(self.current(), address(context), NO_MOVE)
        return [
            moves[index] for index in range(generate_pointed_moves(self.current(), address(context), moves, NO_MOVE))
        ]

    @native_inline
    def list_moves(self, moves: pointer[Move]) -> i32:
        count: i32 = generate(self.current(), moves, ALL_MOVES)
        self.listed_count = min(count, REMEMBERED_MOVES)
        memcpy(self.listed, moves, self.listed_count * sizeof(Move))
        return count

    def matching(self, pattern: int64_t, /) -> list[int]:
        moves = declare(Move[MAX_MOVES])
        return [moves[index] for index in range(generate_matching(self.current(), moves, pattern))]

    @native
    def only_match(self, pattern: int64_t) -> Move:
        is_listed: bint = False
        index: i32
        for index in range(0 if pattern >> 32 else self.listed_count):
            is_listed |= self.listed[index] == cast(Move, pattern)
        if is_listed:
            return pattern
        moves = declare(Move[MAX_MOVES])
        return moves[0] if generate_matching(self.current(), moves, pattern) == 1 else NO_MOVE

    def find(self, pattern: int64_t, /) -> int:
        """Return the legal move that fits a pattern, or NO_MOVE unless there is just one."""
        return self.only_match(pattern)

    def is_still_legal(self, source: Game, move: Move) -> bool:  # noqa: F821
        """Ask the search's quick legality test about a move that is legal in `source`."""
        is_same_game: bint = source.current().game == self.current().game
        require(is_same_game and is_legal(source.current(), move), "the move is foreign")
        return bool(is_still_legal(self.current(), move))

    @cfunc
    def play_match(self, pattern: int64_t) -> Move:
        move: Move = self.only_match(pattern)
        if self.keys.length > MAX_GAME_PLIES or move == NO_MOVE:
            return NO_MOVE
        self.make_room()
        self.listed_count = 0
        self.moves[self.keys.length] = move
        play(self.current() + 1, self.current(), move)
        push_position(address(self.keys), self.current() + 1)
        return move

    def push(self, pattern: int64_t, /) -> int:
        """Play what `find` gives and return it, if the game has room. Else return NO_MOVE."""
        return self.play_match(pattern)

    def push_all(self, patterns: object, /) -> int:
        """Push each until one is refused, and return how many were played."""
        played: i32 = 0
        for pattern in patterns:  # type: ignore[attr-defined]
            if self.play_match(pattern) == NO_MOVE:
                break
            played += 1
        return played

    def pop(self) -> int:
        require(self.keys.length > 1, "no move to take back")
        self.listed_count = 0
        pop_key(address(self.keys))
        return self.moves[self.keys.length]

    def plies(self) -> int:
        return self.keys.length - 1

    def played(self, first: i32 = 0) -> list[int]:
        """Return the moves, from the one of that index on."""
        require(0 <= first <= MAX_GAME_PLIES, "no such move")
        return [self.moves[ply] for ply in range(first + 1, self.keys.length)]

    def key(self) -> int:
        return key_of(self.current())

    def side(self) -> int:
        return side_to_move(self.current())

    def piece(self, square: i32, /) -> int:
        require(0 <= square < square_count(self.current()), "no such square")
        return piece_on(self.current(), square)

    @cfunc
    def placement(self) -> bytes:
        pieces = declare(u8[SQUARES])
        square: i32
        for square in range(square_count(self.current())):
            pieces[square] = piece_on(self.current(), square)
        return cast(p_char, pieces)[: square_count(self.current())]

    def board(self) -> bytes:
        return self.placement()

    @cfunc
    def tally(self, in_pile: bint) -> bytes:
        counts = declare(u8[PIECES])
        memset(counts, 0, sizeof(counts))
        side: i32
        kind: i32
        for side in range(2):
            for kind in range(1, HELD_KINDS + 1):
                counts[piece_of(side, kind)] = count_of(held_counts(self.current(), side, in_pile), kind)
        return cast(p_char, counts)[:PIECES]

    def tallies(self) -> tuple[bytes, bytes]:
        """Return the hands and the piles."""
        return self.tally(False), self.tally(True)

    def parts(self, first_ply: object, /) -> tuple[bytes, int, bytes, bytes, int]:
        """Return the fields of a `Setup`."""
        plies: i32 = self.keys.length - 1
        return self.placement(), side_to_move(self.current()), self.tally(False), self.tally(True), first_ply + plies

    def is_check(self) -> bool:
        return bool(in_check(self.current()))

    def checkers(self) -> list[int]:
        return listed_squares(checkers_of(self.current()))

    def attackers(self, side: i32, square: i32, kind: i32 = 0) -> list[int]:
        """Return where a side's pieces stand that attack a square, pins aside: all, or those of one kind."""
        require(0 <= side <= 1 and 0 <= square < square_count(self.current()), "no such side or square")
        found: Bitboard = attackers_to(self.current(), side, square)
        left: Bitboard = found if kind else 0
        while left:
            if piece_on(self.current(), lowest_square(left)) & KIND_MASK != kind:
                found ^= left & -left
            left &= left - 1
        return listed_squares(found)

    def gives_check(self, move: Move, /) -> bool:
        require(is_legal(self.current(), move), "illegal move")
        after = declare(Position)
        play(address(after), self.current(), move)
        return bool(in_check(address(after)))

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
            note_position(path, ply)
        if plies:
            score = evaluate(path, plies)
        free(path)
        return score

    def see_at_least(self, move: Move, threshold: i16) -> bool:
        require(is_legal(self.current(), move), "illegal move")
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
