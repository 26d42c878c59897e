"""The positions that a network learns from, replayed from self-play games."""

from cython import (
    bint,
    cast,
    cfunc,
    compiled,
    declare,
    double,
    int as i32,
    pointer,
    short as i16,
    size_t,
    sizeof,
    struct,
    uchar as u8,
    ushort as u16,
    void,
)

from henka.engine.core.constants import (
    ALL_MOVES,
    DEFINES,
    KIND_MASK,
    MAX_EVALUATION,
    MAX_MOVES,
    NO_MOVE,
    NO_SQUARE,
    PROMOTED,
    PROMOTES,
    SIDE_SHIFT,
    SQUARES,
)
from henka.engine.core.native import Move, exp, free, log, memcpy, memset, native, native_class, native_inline
from henka.engine.core.native.memory import require, resized
from henka.engine.core.nnue.constants import CHANCE_SCALE
from henka.engine.core.rules.dispatch import as_shogi, has_network
from henka.engine.core.rules.encoding import Tally, move_stem, piece_of
from henka.engine.core.rules.game import Game
from henka.engine.games.shogi.core.constants import KING
from henka.engine.games.shogi.core.movegen import generate_shogi
from henka.engine.games.shogi.core.position import ShogiPosition, lend_blanks, play_shogi, toggle_piece

# `move` was played there. `score`, `td_target` and `half_points` are the mover's.
Sample = struct(
    hands=Tally[2],
    piles=Tally[2],
    move=Move,
    score=i16,
    td_target=i16,
    half_points=u8,
    side=u8,
    board=u8[SQUARES],
)


@native
def legal_move_for(position: pointer[ShogiPosition], packed: i32) -> Move:
    """Return the move that a game record spells in 16 bits, or NO_MOVE if it is not legal."""
    origin: i32 = packed // SQUARES % (SQUARES + 1)
    detail: i32 = packed // (SQUARES * (SQUARES + 1))
    move: Move = packed % SQUARES
    if origin == NO_SQUARE or detail > 1:
        move |= move_stem(origin, piece_of(position.side, detail)) | (0 if origin == NO_SQUARE else DEFINES)
    else:
        move |= move_stem(origin, position.board[origin] + detail * PROMOTED) | detail * PROMOTES
    moves = declare(Move[MAX_MOVES])
    matches: i32 = 0
    index: i32
    for index in range(generate_shogi(position, moves, ALL_MOVES)):
        matches += moves[index] == move
    return move if matches else NO_MOVE


def recorded_move(game: Game, packed: u16) -> int:
    """Return the move that a game record spells in 16 bits. Raise ValueError unless it is legal."""
    move: Move = legal_move_for(as_shogi(game.current()), packed) if has_network(game.current()) else NO_MOVE
    require(move != NO_MOVE, "a game has an illegal move")
    return move


@native_inline
def unpack_sample(position: pointer[ShogiPosition], sample: pointer[Sample], is_bario: bint) -> void:
    """Rebuild as much of the position as an evaluation reads."""
    memset(position, 0, sizeof(ShogiPosition))
    position.kings[0] = NO_SQUARE
    position.kings[1] = NO_SQUARE
    square: i32
    for square in range(SQUARES):
        piece: i32 = sample.board[square]
        if piece:
            toggle_piece(position, square, piece)
            if piece & KIND_MASK == KING:
                position.kings[piece >> SIDE_SHIFT] = square
    memcpy(position.hands, sample.hands, sizeof(sample.hands))
    memcpy(position.piles, sample.piles, sizeof(sample.piles))
    position.side = sample.side
    position.is_bario = is_bario
    lend_blanks(position)


@native_inline
def read_short(packed: pointer[u8], index: i32) -> i32:
    return packed[2 * index] | packed[2 * index + 1] << 8


@native_inline
def write_td_targets(scores: pointer[u8], plies: i32, half_points: i32, td_lambda: double, out: pointer[i16]) -> void:
    """Blend each score with the later ones and the result, as chances of winning: TD(lambda)."""
    chance: double = 0.5 * (2 - half_points if plies % 2 else half_points)
    ply: i32
    for ply in range(plies - 1, -1, -1):
        score: i32 = cast(i16, read_short(scores, ply))
        chance = td_lambda * (1 - chance) + (1 - td_lambda) / (1 + exp(-score / CHANCE_SCALE))
        out[ply] = cast(i16, CHANCE_SCALE * log((chance + 1e-4) / (1 + 1e-4 - chance)))


@native_class
class Samples:
    """Keeps the quiet positions alone: a search never rests on one in check, or with a capture still to make."""

    start = declare(ShogiPosition)
    kept = declare(pointer[Sample])
    count = declare(size_t)
    capacity = declare(size_t)
    td_lambda = declare(double)

    def __cinit__(self, start: Game, td_lambda: double) -> None:
        require(0 <= td_lambda <= 1, "no such lambda")
        self.td_lambda = td_lambda
        require(has_network(start.current()), "this game has no network")
        self.start = as_shogi(start.current())[0]

    if not compiled:
        __init__ = __cinit__

    def __dealloc__(self) -> None:
        free(self.kept)

    def __len__(self) -> int:
        return self.count

    def add_games(self, packed: bytes) -> None:
        """Add games in the layout of `training/played_game.py`. Raise ValueError unless they are whole and legal."""
        left: size_t = len(packed)
        self.make_room(left // 4)
        game: pointer[u8] = packed
        while left:
            size: size_t = 4 + 4 * read_short(game, 0) if left >= 4 else 4
            require(size <= left and game[2] <= 2, "a game is cut short, or has no result")
            require(self.add_game(game + 4, read_short(game, 0), game[2]), "a game has an illegal move")
            game += size
            left -= size

    @cfunc
    def add_game(self, numbers: pointer[u8], plies: i32, half_points: i32) -> bint:
        positions = declare(ShogiPosition[2])
        positions[0] = self.start
        td_targets = declare(i16[1 << 16])
        write_td_targets(numbers + 2 * plies, plies, half_points, self.td_lambda, td_targets)
        ply: i32
        for ply in range(plies):
            position: pointer[ShogiPosition] = positions + ply % 2
            move: Move = legal_move_for(position, read_short(numbers, ply))
            if not move:
                return False
            score: i32 = cast(i16, read_short(numbers, plies + ply))
            if abs(score) <= MAX_EVALUATION and not position.checkers and not position.board[move & 255]:
                sample: pointer[Sample] = self.keep(position)
                sample.move = move
                sample.score = score
                sample.td_target = td_targets[ply]
                sample.half_points = 2 - half_points if position.side else half_points
            play_shogi(positions + (ply + 1) % 2, position, move)
        return True

    @cfunc
    def make_room(self, more: size_t) -> bint:
        if self.count + more > self.capacity:
            capacity: size_t = 2 * self.capacity + more
            self.kept = cast(pointer[Sample], resized(self.kept, capacity * sizeof(Sample)))
            self.capacity = capacity
        return True

    @native
    def keep(self, position: pointer[ShogiPosition]) -> pointer[Sample]:
        """Add a sample without labels. The caller has made room."""
        sample: pointer[Sample] = self.kept + self.count
        self.count += 1
        memset(sample, 0, sizeof(Sample))
        memcpy(sample.hands, position.hands, sizeof(sample.hands))
        memcpy(sample.piles, position.piles, sizeof(sample.piles))
        memcpy(sample.board, position.board, SQUARES)
        sample.side = position.side
        return sample
