"""The choices that the policy learns from: a position's quiet moves, with their features."""

from cython import address, cast, declare, int as i32, p_char, sizeof

from henka.engine.core.constants import MAX_MOVES, QUIET_MOVES, SQUARES
from henka.engine.core.native import Move
from henka.engine.core.native.memory import require
from henka.engine.core.rules.dispatch import find_check_squares, generate, has_network, survey
from henka.engine.core.rules.game import Game
from henka.engine.games.shogi.core.constants import FEATURES_PER_MOVE
from henka.engine.games.shogi.core.policy import Scene, list_move_features


def quiet_move_features(game: Game, last: Move, previous: Move) -> bytes:
    """Return the features of each move of `legal_moves(QUIET_MOVES)`, in 32 bits each."""
    require(has_network(game.current()), "this game has no policy")
    require(last & 255 < SQUARES and previous & 255 < SQUARES, "no such move")
    scene = declare(Scene)
    moves = declare(Move[MAX_MOVES])
    features = declare(i32[FEATURES_PER_MOVE * MAX_MOVES])
    find_check_squares(game.current(), scene.checks)
    survey(game.current(), address(scene), last, previous)
    count: i32 = generate(game.current(), moves, QUIET_MOVES)
    index: i32
    for index in range(count):
        list_move_features(address(scene), moves[index], features + FEATURES_PER_MOVE * index)
    return cast(p_char, features)[: count * FEATURES_PER_MOVE * sizeof(i32)]
