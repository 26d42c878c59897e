"""The positions that a network learns from, replayed from self-play games."""

from cython import (
    address,
    bint,
    cast,
    cfunc,
    compiled,
    declare,
    double,
    float as f32,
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

from henka.engine.core.constants import MAX_EVALUATION, NO_MOVE
from henka.engine.core.native import Move, exp, free, log, memset, native, native_class, native_inline
from henka.engine.core.native.memory import require, resized
from henka.engine.core.nnue.constants import CHANCE_SCALE, STOPPED_AT_LEAD
from henka.engine.core.rules.dispatch import PackedPosition, Position, has_network, pack_position, play, unpack_move
from henka.engine.core.rules.game import Game
from henka.engine.core.rules.position import captures_enemy, in_check, is_legal

# `move` was played there. The labels are the mover's, and `result` runs from 0 to 1.
Sample = struct(position=PackedPosition, move=Move, score=i16, td_target=i16, result=f32)


@native
def legal_move_for(position: pointer[Position], packed: i32) -> Move:
    """Return the move that a game record spells in 16 bits, or NO_MOVE if it is not legal."""
    move: Move = unpack_move(position, packed)
    return move if is_legal(position, move) else NO_MOVE


def recorded_move(game: Game, packed: u16) -> int:
    """Return the move that a game record spells in 16 bits. Raise ValueError unless it is legal."""
    move: Move = legal_move_for(game.current(), packed)
    require(move != NO_MOVE, "a game has an illegal move")
    return move


@native_inline
def read_short(packed: pointer[u8], index: i32) -> i32:
    return packed[2 * index] | packed[2 * index + 1] << 8


@native_inline
def chance_of(scores: pointer[u8], ply: i32) -> double:
    return 1 / (1 + exp(-cast(i16, read_short(scores, ply)) / CHANCE_SCALE))


@native_inline
def write_td_targets(scores: pointer[u8], plies: i32, result: double, td_lambda: double, out: pointer[i16]) -> void:
    """Blend each score with the later ones and the first player's result, as chances of winning: TD(lambda)."""
    chance: double = 1 - result if plies % 2 else result
    ply: i32
    for ply in range(plies - 1, -1, -1):
        chance = td_lambda * (1 - chance) + (1 - td_lambda) * chance_of(scores, ply)
        out[ply] = cast(i16, CHANCE_SCALE * log((chance + 1e-4) / (1 + 1e-4 - chance)))


@native_class
class Samples:
    """Keeps the quiet positions alone: a search never rests on one in check, or with a capture still to make."""

    start = declare(Position)
    kept = declare(pointer[Sample])
    count = declare(size_t)
    capacity = declare(size_t)
    td_lambda = declare(double)

    def __cinit__(self, start: Game, td_lambda: double) -> None:
        require(0 <= td_lambda <= 1, "no such lambda")
        self.td_lambda = td_lambda
        require(has_network(start.current()), "this game has no network")
        self.start = start.current()[0]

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
            require(self.add_game(game + 4, read_short(game, 0), game[2], game[3]), "a game has an illegal move")
            game += size
            left -= size

    @cfunc
    def add_game(self, numbers: pointer[u8], plies: i32, half_points: i32, ending: i32) -> bint:
        positions = declare(Position[2])
        positions[0] = self.start
        td_targets = declare(i16[1 << 16])
        result: double = 0.5 * half_points
        if ending == STOPPED_AT_LEAD and plies:
            # Counting such a game as won would stretch the high scores further in every generation.
            result = chance_of(numbers + 2 * plies, plies - 1)
            result = result if plies % 2 else 1 - result
        write_td_targets(numbers + 2 * plies, plies, result, self.td_lambda, td_targets)
        ply: i32
        for ply in range(plies):
            position: pointer[Position] = positions + ply % 2
            move: Move = legal_move_for(position, read_short(numbers, ply))
            if not move:
                return False
            score: i32 = cast(i16, read_short(numbers, plies + ply))
            if abs(score) <= MAX_EVALUATION and not in_check(position) and not captures_enemy(position, move):
                sample: pointer[Sample] = self.keep(position)
                sample.move = move
                sample.score = score
                sample.td_target = td_targets[ply]
                sample.result = 1 - result if ply % 2 else result
            play(positions + (ply + 1) % 2, position, move)
        return True

    @cfunc
    def make_room(self, more: size_t) -> bint:
        if self.count + more > self.capacity:
            capacity: size_t = 2 * self.capacity + more
            self.kept = cast(pointer[Sample], resized(self.kept, capacity * sizeof(Sample)))
            self.capacity = capacity
        return True

    @native
    def keep(self, position: pointer[Position]) -> pointer[Sample]:
        """Add a sample without labels. The caller has made room."""
        sample: pointer[Sample] = self.kept + self.count
        self.count += 1
        memset(sample, 0, sizeof(Sample))
        pack_position(address(sample.position), position)
        return sample
