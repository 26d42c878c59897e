"""The inner loops of Japanese records: reading runs of plain moves, and finding what their spelling depends on.

A run stops before anything unusual or illegal, and leaves it to the readers in Python, which know every form.
"""

from typing import Any

from cython import Py_ssize_t, bint, cast, cfunc, compiled, declare, int as i32, p_char, pointer

from henka.engine.core.constants import (
    ANY_FLAGS,
    ANY_SIDE,
    KIND_MASK,
    MOVE_MASK,
    NO_MOVE,
    NO_SQUARE,
    ORIGIN_SHIFT,
    PIECE_SHIFT,
    PROMOTED,
    PROMOTES,
    SECOND_SIDE,
    SIDE_SHIFT,
    SQUARES,
)
from henka.engine.core.native import Bitboard, Move, int64_t, lowest_square, native_class, native_inline
from henka.engine.core.native.memory import require
from henka.engine.core.rules.dispatch import attackers_to, piece_on
from henka.engine.core.rules.encoding import destination_of, landing_piece, origin_of
from henka.engine.core.rules.game import Game


@native_class
class TextCursor:
    """A place in a game's text. The stable ABI has no quick way to a str's characters, so it keeps a copy."""

    text = declare(str)
    encoded = declare(bytes)
    characters = declare(pointer[i32])
    at = declare(Py_ssize_t)
    end = declare(Py_ssize_t)

    def __cinit__(self, text: str) -> None:
        self.text, self.end, self.encoded = text, len(text), text.encode("utf-32", "surrogatepass")
        self.characters = cast(pointer[i32], cast(p_char, self.encoded)) + 1  # past the byte-order mark

    if not compiled:
        __init__ = __cinit__

    @native_inline
    def peek(self) -> i32:
        """Past the end, there are line ends."""
        return self.characters[self.at] if self.at < self.end else ord("\n")

    @native_inline
    def take(self, character: i32) -> bint:
        is_next: bint = self.peek() == character
        self.at += is_next
        return is_next

    @native_inline
    def skip_spaces(self) -> i32:
        """Return the character that follows them."""
        while self.take(ord(" ")):
            pass
        return self.peek()

    @native_inline
    def number(self, most_digits: i32) -> int64_t:
        """Return -1 if there is none."""
        value: int64_t = -1
        _place: i32
        for _place in range(most_digits):
            digit: i32 = self.peek() - ord("0")
            if not 0 <= digit <= 9:
                break
            value = 10 * max(value, 0) + digit
            self.at += 1
        return value

    @native_inline
    def square_digits(self) -> i32:
        """Return -1 if there is none."""
        begin: Py_ssize_t = self.at
        digits: i32 = self.number(2)
        if self.at != begin + 2 or (digits != 0 and (digits < 10 or digits % 10 == 0)):
            return -1
        return NO_SQUARE if digits == 0 else 9 * (digits // 10 - 1) + digits % 10 - 1

    @cfunc
    def kind(self, names: TextCursor) -> i32:  # noqa: F821
        """Return 0 if there is none."""
        first: i32 = self.peek()
        self.at += 1
        kind: i32
        for kind in range(1, KIND_MASK + 1):
            second: i32 = names.characters[2 * kind + 1]
            if first == names.characters[2 * kind] and (second == ord(" ") or self.take(second)):
                return kind
        return 0

    @cfunc
    def word(self) -> str:
        """Take a move of KI2."""
        begin: Py_ssize_t = self.at
        while self.at < begin + 12 and self.peek() > ord(" "):
            self.at += 1
        return self.text[begin : self.at]

    @cfunc
    def rest_of_line(self) -> str:
        begin: Py_ssize_t = self.at
        while self.peek() != ord("\n"):
            self.at += 1
        line = self.text[begin : self.at]
        return line if self.at > begin and ord(" ") < self.characters[self.at - 1] <= ord("~") else line.rstrip()


@native_class
class RunReader:
    usi_of = declare(object)
    spellings = declare(list)
    patterns = declare(object)
    kind_names = declare(TextCursor)

    def __cinit__(self, usi_of: object, kind_names: str, patterns: object) -> None:
        """`kind_names` has two characters for each kind by its number, of which the second may be a space.

        `patterns` gives that of a move of KI2. It is None for CSA.
        """
        require(len(kind_names) == 2 * (KIND_MASK + 1), "each kind needs two characters")
        self.usi_of, self.kind_names, self.patterns = usi_of, TextCursor(kind_names), patterns
        self.spellings = [None] * (2 * (SQUARES + KIND_MASK + 1) * SQUARES)

    if not compiled:
        __init__ = __cinit__

    def read(self, game: Game, cursor: TextCursor, start: Py_ssize_t, room: i32, number: i32) -> tuple[Any, ...]:
        """Play up to `room` moves from the line at `start` on. `number` is what KIF may call the first at most.

        Return where the last one ends, the moves, their times, and their comments by index, but for the last one's.
        """
        require(0 <= start <= cursor.end, "no such place")
        cursor.at = start
        is_csa: bint = self.patterns is None
        moves: list[Any] = []
        times: list[Any] = []
        comments: dict[Any, Any] = {}
        comment: list[Any] = []
        end: Py_ssize_t = start
        time = declare(int64_t[1])
        while room > 0 and cursor.at < cursor.end:
            first: i32 = cursor.skip_spaces()
            if cursor.take(ord("\n")):
                continue
            if is_csa and first == ord("T"):
                time[0] = csa_time(cursor)
                if not moves or time[0] < 0:
                    break
                times[len(times) - 1] = time[0]
                end = end if comment else cursor.at
                continue
            if first == (ord("'") if is_csa else ord("*")):
                cursor.at += is_csa
                if not moves or not cursor.take(ord("*")):
                    break
                comment.append(cursor.rest_of_line())
                continue
            time[0] = -1
            pattern: int64_t = self.csa_move(cursor, time) if is_csa else self.kif_move(cursor, time, number)
            if pattern < 0 and game.keys.length > 1:  # to where the last move went
                pattern = ~pattern | destination_of(game.moves[game.keys.length - 1])
            move: Move = game.play_match(pattern) if pattern > 0 else NO_MOVE
            if move == NO_MOVE:
                break
            if comment:
                comments[len(moves) - 1] = comment.pop() if len(comment) == 1 else "\n".join(comment).strip("\n")
                comment = [] if comment else comment
            moves.append(self.spelling(move))
            times.append(None if time[0] < 0 else time[0])
            end, room, number = cursor.at, room - 1, number + (number >= 0)
        return end, moves, times, comments

    @cfunc
    def spelling(self, move: Move) -> object:
        source: i32 = origin_of(move) + (landing_piece(move) & KIND_MASK) * (origin_of(move) == NO_SQUARE)
        index: i32 = 2 * (source * SQUARES + destination_of(move)) + (move & PROMOTES != 0)
        if self.spellings[index] is None:
            self.spellings[index] = self.usi_of(move)
        return self.spellings[index]

    @cfunc
    def csa_move(self, cursor: TextCursor, time: pointer[int64_t]) -> int64_t:
        """Read a line such as `+7776FU,T3`, and return its pattern or 0."""
        is_second: bint = cursor.take(ord("-"))
        if not (is_second or cursor.take(ord("+"))):
            return 0
        origin: int64_t = cursor.square_digits()
        destination: i32 = cursor.square_digits()
        kind: i32 = cursor.kind(self.kind_names)
        if origin < 0 or not 0 <= destination < SQUARES or not kind:
            return 0
        if cursor.take(ord(",")):
            time[0] = csa_time(cursor)
            if time[0] < 0:
                return 0
        if cursor.skip_spaces() != ord("\n"):
            return 0
        return origin << ORIGIN_SHIFT | destination | (kind + SECOND_SIDE * is_second) << PIECE_SHIFT | ANY_FLAGS

    @cfunc
    def kif_move(self, cursor: TextCursor, time: pointer[int64_t], highest_number: i32) -> int64_t:
        """Read a line such as `1 ７六歩(77) ( 0:03/00:00:03)`, or one move of KI2, and return its pattern or 0."""
        if is_ki2_mark(cursor.peek()):
            words = cursor.word()
            return self.patterns[words] if cursor.skip_spaces() == ord("\n") or is_ki2_mark(cursor.peek()) else 0
        number: int64_t = cursor.number(6)
        if not (0 <= number <= highest_number and cursor.take(ord(" "))):
            return 0
        cursor.skip_spaces()
        pattern: int64_t = kif_pattern(cursor, self.kind_names)
        if cursor.skip_spaces() == ord("("):
            time[0] = kif_time(cursor)
            if time[0] < 0:
                return 0
        return pattern if cursor.skip_spaces() == ord("\n") else 0


@cfunc
def is_ki2_mark(character: i32) -> bint:
    return character == ord("▲") or character == ord("△")


@cfunc
def kif_pattern(cursor: TextCursor, kind_names: TextCursor) -> int64_t:
    """Read `７六歩(77)`, and return its pattern or 0. For 同, return the complement of one that lacks its target."""
    is_recapture: bint = cursor.take(ord("同"))
    destination: i32 = 0
    if is_recapture:
        cursor.take(ord("　"))
    else:
        file: i32 = cursor.peek() - ord("１")
        cursor.at += 1
        rank: i32 = kif_rank(cursor.peek())
        cursor.at += 1
        if not 0 <= file < 9 or rank < 0:
            return 0
        destination = 9 * file + rank
    kind: i32 = cursor.kind(kind_names)
    promotes: bint = cursor.take(ord("成"))
    origin: int64_t = -1
    if not promotes and cursor.take(ord("打")):
        origin = NO_SQUARE
    elif cursor.take(ord("(")):
        origin = cursor.square_digits()
        origin = origin if origin != NO_SQUARE and cursor.take(ord(")")) else -1
    if not kind or origin < 0 or (promotes and kind + PROMOTED >= KIND_MASK):
        return 0
    pattern: int64_t = origin << ORIGIN_SHIFT | destination | (kind + PROMOTED * promotes) << PIECE_SHIFT | ANY_SIDE
    pattern |= PROMOTES * promotes
    return ~pattern if is_recapture else pattern


@cfunc
def kif_rank(character: i32) -> i32:
    numerals = declare(i32[9])
    numerals = [ord("一"), ord("二"), ord("三"), ord("四"), ord("五"), ord("六"), ord("七"), ord("八"), ord("九")]
    rank: i32 = 8
    while rank >= 0 and numerals[rank] != character:
        rank -= 1
    return rank


@cfunc
def csa_time(cursor: TextCursor) -> int64_t:
    """Read `T3` or `T0.25` to the end of its line, and return its milliseconds or -1."""
    time: int64_t = 1000 * cursor.number(9) if cursor.take(ord("T")) else -1
    scale: i32 = 100 if time >= 0 and cursor.take(ord(".")) else 0
    while scale:
        time += scale * max(cursor.number(1), 0)
        scale //= 10
    return time if time >= 0 and cursor.skip_spaces() == ord("\n") else -1


@cfunc
def kif_time(cursor: TextCursor) -> int64_t:
    """Read `( 0:03/00:00:03)`, and return the milliseconds of its first time or -1."""
    cursor.take(ord("("))
    cursor.skip_spaces()
    minutes: int64_t = cursor.number(6)
    seconds: int64_t = cursor.number(2) if cursor.take(ord(":")) else -1
    if minutes < 0 or seconds < 0 or not cursor.take(ord("/")):
        return -1
    while ord("0") <= cursor.peek() <= ord(":"):
        cursor.at += 1
    return 60_000 * minutes + 1000 * seconds if cursor.take(ord(")")) else -1


def spelling_keys(game: Game, first: i32, with_rivals: bint) -> list[int | tuple[int, ...]]:
    """Return all that each move's spelling depends on, from the one of that index on.

    That is its code, plus MOVE_MASK + 1 if it goes where the last move went. If other pieces of its kind reach that
    square, it is a tuple of this number and their squares.
    """
    require(0 <= first < game.keys.length, "no such move")
    keys: list[Any] = []
    ply: i32
    for ply in range(first, game.keys.length - 1):
        move: Move = game.moves[ply + 1]
        key: int64_t = move + (MOVE_MASK + 1) * (ply > 0 and destination_of(move) == destination_of(game.moves[ply]))
        piece: i32 = landing_piece(move)
        if origin_of(move) != NO_SQUARE:
            piece = piece_on(game.positions + ply, origin_of(move))
        left: Bitboard = attackers_to(game.positions + ply, piece >> SIDE_SHIFT, destination_of(move))
        rivals: tuple[int, ...] = ()
        while with_rivals and left:
            square: i32 = lowest_square(left)
            if square != origin_of(move) and piece_on(game.positions + ply, square) == piece:
                rivals += (square,)
            left &= left - 1
        keys.append((key, *rivals) if rivals else key)
    return keys
