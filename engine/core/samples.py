"""The positions that a network learns from, replayed from self-play games."""

import cython

if not cython.compiled:
    from .constants import (
        ALL_MOVES,
        CHANCE_SCALE,
        DEFINES,
        KIND_MASK,
        KING,
        MAX_EVALUATION,
        MAX_MOVES,
        MORE10,
        NO_MOVE,
        NO_SQUARE,
        PROMOTED,
        PROMOTES,
        SIDE_SHIFT,
        SQUARES,
    )
    from .encoding import Tally, move_stem, piece_of
    from .game import Game, resized
    from .intrinsics import Move, exp, free, log, memcpy, memset
    from .loading import require
    from .position import as_shogi
    from .shogi_moves import generate_shogi
    from .shogi_position import ShogiPosition, lend_blanks, play_shogi, toggle_piece

# `score`, `outlook` and `half_points` are the mover's.
Sample = cython.struct(
    hands=Tally[2],
    piles=Tally[2],
    score=cython.short,
    outlook=cython.short,
    half_points=cython.uchar,
    side=cython.uchar,
    board=cython.uchar[SQUARES],
)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def legal_move_for(position: cython.pointer[ShogiPosition], short: cython.int) -> Move:
    """Return the move that a game record spells in 16 bits, or NO_MOVE if it is not legal."""
    origin: cython.int = short // SQUARES % (SQUARES + 1)
    detail: cython.int = short // (SQUARES * (SQUARES + 1))
    move: Move = short % SQUARES
    if origin == NO_SQUARE or detail > 1:
        move |= move_stem(origin, piece_of(position.side, detail)) | (0 if origin == NO_SQUARE else DEFINES)
    else:
        move |= move_stem(origin, position.board[origin] + detail * PROMOTED) | detail * PROMOTES
    moves = cython.declare(Move[MAX_MOVES])
    matches: cython.int = 0
    index: cython.int
    for index in range(generate_shogi(position, moves, ALL_MOVES)):
        matches += moves[index] == move
    return move if matches else NO_MOVE


def recorded_move(game: Game, short: cython.ushort) -> int:
    """Return the move that a game record spells in 16 bits. Raise ValueError unless it is legal."""
    move: Move = NO_MOVE if game.current().game == MORE10 else legal_move_for(as_shogi(game.current()), short)
    require(move != NO_MOVE, "a game has an illegal move")
    return move


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def unpack_sample(
    position: cython.pointer[ShogiPosition], sample: cython.pointer[Sample], is_bario: cython.bint
) -> cython.void:
    """Rebuild as much of the position as an evaluation reads."""
    memset(position, 0, cython.sizeof(ShogiPosition))
    position.kings[0] = NO_SQUARE
    position.kings[1] = NO_SQUARE
    square: cython.int
    for square in range(SQUARES):
        piece: cython.int = sample.board[square]
        if piece:
            toggle_piece(position, square, piece)
            if piece & KIND_MASK == KING:
                position.kings[piece >> SIDE_SHIFT] = square
    memcpy(position.hands, sample.hands, cython.sizeof(sample.hands))
    memcpy(position.piles, sample.piles, cython.sizeof(sample.piles))
    position.side = sample.side
    position.is_bario = is_bario
    lend_blanks(position)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def read_short(packed: cython.p_uchar, index: cython.int) -> cython.int:
    return packed[2 * index] | packed[2 * index + 1] << 8


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def write_outlooks(
    scores: cython.p_uchar, plies: cython.int, half_points: cython.int, foresight: cython.double, out: cython.p_short
) -> cython.void:
    """Blend each score with the later ones and the result, as chances of winning: TD(lambda), with `foresight`."""
    chance: cython.double = 0.5 * (2 - half_points if plies % 2 else half_points)
    ply: cython.int
    for ply in range(plies - 1, -1, -1):
        score: cython.int = cython.cast(cython.short, read_short(scores, ply))
        chance = foresight * (1 - chance) + (1 - foresight) / (1 + exp(-score / CHANCE_SCALE))
        out[ply] = cython.cast(cython.short, CHANCE_SCALE * log((chance + 1e-4) / (1 + 1e-4 - chance)))


@cython.final
@cython.cclass
class Samples:
    """Keeps the quiet positions alone: a search never rests on one in check, or with a capture still to make."""

    start = cython.declare(ShogiPosition)
    kept = cython.declare(cython.pointer[Sample])
    count = cython.declare(cython.size_t)
    capacity = cython.declare(cython.size_t)
    foresight = cython.declare(cython.double)

    def __cinit__(self, start: Game, foresight: cython.double) -> None:
        require(0 <= foresight <= 1, "no such foresight")
        self.foresight = foresight
        require(start.current().game != MORE10, "MORE10 has no network")
        self.start = as_shogi(start.current())[0]

    if not cython.compiled:
        __init__ = __cinit__

    def __dealloc__(self) -> None:
        free(self.kept)

    def __len__(self) -> int:
        return self.count

    def add_games(self, packed: bytes) -> None:
        """Add games in the layout of `training/records.py`. Raise ValueError unless they are whole and legal."""
        left: cython.size_t = len(packed)
        if self.count + left // 4 > self.capacity:
            capacity: cython.size_t = 2 * self.capacity + left // 4
            self.kept = cython.cast(cython.pointer[Sample], resized(self.kept, capacity * cython.sizeof(Sample)))
            self.capacity = capacity
        game: cython.p_uchar = packed
        while left:
            size: cython.size_t = 4 + 4 * read_short(game, 0) if left >= 4 else 4
            require(size <= left and game[2] <= 2, "a game is cut short, or has no result")
            require(self.add_game(game + 4, read_short(game, 0), game[2]), "a game has an illegal move")
            game += size
            left -= size

    @cython.cfunc
    @cython.exceptval(check=False)
    def add_game(self, numbers: cython.p_uchar, plies: cython.int, half_points: cython.int) -> cython.bint:
        positions = cython.declare(ShogiPosition[2])
        positions[0] = self.start
        outlooks = cython.declare(cython.short[1 << 16])
        write_outlooks(numbers + 2 * plies, plies, half_points, self.foresight, outlooks)
        ply: cython.int
        for ply in range(plies):
            position: cython.pointer[ShogiPosition] = positions + ply % 2
            move: Move = legal_move_for(position, read_short(numbers, ply))
            if not move:
                return False
            score: cython.int = cython.cast(cython.short, read_short(numbers, plies + ply))
            if abs(score) <= MAX_EVALUATION and not position.checkers and not position.board[move & 255]:
                sample: cython.pointer[Sample] = self.kept + self.count
                self.count += 1
                memcpy(sample.hands, position.hands, cython.sizeof(sample.hands))
                memcpy(sample.piles, position.piles, cython.sizeof(sample.piles))
                memcpy(sample.board, position.board, SQUARES)
                sample.side = position.side
                sample.score = score
                sample.outlook = outlooks[ply]
                sample.half_points = 2 - half_points if position.side else half_points
            play_shogi(positions + (ply + 1) % 2, position, move)
        return True
