"""A position as planes, and its moves as action numbers. The caller's tables say what goes where."""

from cython import (
    address,
    bint,
    cast,
    cfunc,
    compiled,
    declare,
    float as f32,
    int as i32,
    p_void,
    pointer,
    size_t,
    sizeof,
    uchar as u8,
    void,
)

from henka.engine.core.constants import (
    ALL_MOVES,
    DEFINES,
    HELD_KINDS,
    KIND_MASK,
    MAX_MOVES,
    MOVE_DETAILS,
    NO_MOVE,
    NO_SQUARE,
    PIECES,
    PROMOTES,
    PROMOTION_DETAIL,
    SIDE_SHIFT,
    SQUARES,
)
from henka.engine.core.native import (
    Move,
    Py_buffer,
    PyBUF_WRITABLE,
    PyBuffer_Release,
    PyObject_GetBuffer,
    int64_t,
    memset,
    native_class,
    native_inline,
)
from henka.engine.core.native.memory import require

from .dispatch import Position, generate, held_counts, piece_on, side_to_move, square_count
from .encoding import count_of, destination_of, landing_piece, origin_of, piece_of
from .game import Game
from .key_history import last_key


@cfunc
def cleared_array(array: object, size: size_t) -> p_void:
    """Return where the bytes of an array lie, which the caller has just made and keeps."""
    buffer = declare(Py_buffer)
    PyObject_GetBuffer(array, address(buffer), PyBUF_WRITABLE)
    start: p_void = buffer.buf
    length: size_t = buffer.len
    PyBuffer_Release(address(buffer))
    require(length == size, "wrong array size")
    memset(start, 0, size)
    return start


@native_class
class Tensors:
    """A cell is a place in a plane, as the mover sees the board. An action is a move's class and then its last cell."""

    size = declare(i32)
    plane_count = declare(i32)
    class_count = declare(i32)
    # By the side that looks, and square.
    cells = declare(u8[SQUARES + 1][2])
    # By piece, as if the first player looked: its plane on the board, in hand and in a pile.
    planes = declare(u8[PIECES][3])
    # By first and last cell, and then by that direction and the move's detail.
    directions = declare(u8[SQUARES][SQUARES + 1])
    classes = declare(u8[MOVE_DETAILS][256])

    def __cinit__(self, squares: list, planes: dict, directions: dict, classes: dict) -> None:  # type: ignore[type-arg]
        """`squares` is by cell, for the first player. A drop's first cell is NO_SQUARE.

        A move's detail is the kind that it names, or PROMOTION_DETAIL, or 0. The last two planes are not in `planes`.
        """
        require(len(squares) <= SQUARES and sorted(squares) == list(range(len(squares))), "no such board")
        for cell, square in enumerate(squares):
            self.cells[0][square] = cell
            self.cells[1][square] = len(squares) - 1 - cell
        self.cells[0][NO_SQUARE] = self.cells[1][NO_SQUARE] = NO_SQUARE
        self.size, self.plane_count, self.class_count = len(squares), 2, 1
        for (place, piece), plane in planes.items():
            require(0 <= place < 3 and 0 <= piece < PIECES, "no such plane")
            self.planes[place][piece] = plane
            self.plane_count = max(self.plane_count, plane + 3)
        for (first, last), direction in directions.items():
            require(0 <= first <= NO_SQUARE and 0 <= last < SQUARES, "no such cell")
            self.directions[first][last] = direction
        for (direction, detail), number in classes.items():
            require(0 <= direction < 256 and 0 <= detail < MOVE_DETAILS, "no such class")
            self.classes[direction][detail] = number
            self.class_count = max(self.class_count, number + 1)

    if not compiled:
        __init__ = __cinit__

    @cfunc
    def position_of(self, game: Game) -> pointer[Position]:
        require(square_count(game.current()) == self.size, "the board is of another game")
        return game.current()

    @native_inline
    def fill(self, values: pointer[f32], plane: i32, value: i32) -> void:
        cell: i32
        if value:
            for cell in range(self.size):
                values[plane * self.size + cell] = value

    def write_planes(self, game: Game, array: object, viewer: i32) -> None:
        require(0 <= viewer <= 1, "unknown side")
        position: pointer[Position] = self.position_of(game)
        values: pointer[f32] = cast(pointer[f32], cleared_array(array, self.plane_count * self.size * sizeof(f32)))
        square: i32
        side: i32
        kind: i32
        place: i32
        for square in range(self.size):
            piece: i32 = piece_on(position, square)
            if piece:
                values[self.planes[0][piece ^ viewer << SIDE_SHIFT] * self.size + self.cells[viewer][square]] = 1
        for side in range(2):
            for place in range(1, 3):
                for kind in range(1, HELD_KINDS + 1):
                    count: i32 = count_of(held_counts(position, side, place == 2), kind)
                    self.fill(values, self.planes[place][piece_of(side ^ viewer, kind)], count)
        self.fill(values, self.plane_count - 2, last_key(address(game.keys)).occurrences - 1)
        self.fill(values, self.plane_count - 1, viewer)

    @native_inline
    def action_of(self, mover: i32, move: Move) -> i32:
        last: i32 = self.cells[mover][destination_of(move)]
        names_kind: bint = origin_of(move) == NO_SQUARE or move & DEFINES != 0
        detail: i32 = landing_piece(move) & KIND_MASK if names_kind else PROMOTION_DETAIL if move & PROMOTES else 0
        return self.classes[self.directions[self.cells[mover][origin_of(move)]][last]][detail] * self.size + last

    def action(self, game: Game, pattern: int64_t) -> int:
        """Return -1 unless the pattern names one legal move."""
        mover: i32 = side_to_move(self.position_of(game))
        move: Move = game.only_match(pattern)
        return -1 if move == NO_MOVE else self.action_of(mover, move)

    def move(self, game: Game, action: i32) -> int:
        """Return NO_MOVE unless the action is legal."""
        position: pointer[Position] = self.position_of(game)
        moves = declare(Move[MAX_MOVES])
        index: i32
        for index in range(generate(position, moves, ALL_MOVES)):
            if self.action_of(side_to_move(position), moves[index]) == action:
                return moves[index]
        return NO_MOVE

    def write_mask(self, game: Game, array: object) -> None:
        position: pointer[Position] = self.position_of(game)
        mask: pointer[u8] = cast(pointer[u8], cleared_array(array, self.class_count * self.size))
        moves = declare(Move[MAX_MOVES])
        index: i32
        for index in range(generate(position, moves, ALL_MOVES)):
            mask[self.action_of(side_to_move(position), moves[index])] = 1
