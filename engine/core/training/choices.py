"""The choices that the policy learns from: a position's quiet moves, with their features."""

from cython import address, cast, declare, int as i32, p_char, sizeof, ulonglong as u64

from henka.engine.core.constants import MAX_MOVES, QUIET_MOVES, SQUARES
from henka.engine.core.native import Move
from henka.engine.core.native.memory import require
from henka.engine.core.rules.dispatch import (
    FEATURES_PER_MOVE,
    PolicyContext,
    first_feature,
    generate,
    has_network,
    list_move_features,
)
from henka.engine.core.rules.encoding import destination_of
from henka.engine.core.rules.game import Game
from henka.engine.core.rules.position import policy_context_from_scratch


def quiet_move_features(game: Game, last: Move) -> bytes:
    """Return the features of each move of `legal_moves(QUIET_MOVES)`, in 32 bits each."""
    require(has_network(game.current()), "this game has no policy")
    require(destination_of(last) < SQUARES, "no such move")
    context = declare(PolicyContext)
    moves = declare(Move[MAX_MOVES])
    features = declare(i32[FEATURES_PER_MOVE * MAX_MOVES])
    policy_context_from_scratch(game.current(), address(context), last)
    count: i32 = generate(game.current(), moves, QUIET_MOVES)
    listed = declare(u64[FEATURES_PER_MOVE])
    index: i32
    place: i32
    for index in range(count):
        list_move_features(address(context), moves[index], listed)
        for place in range(FEATURES_PER_MOVE):
            features[FEATURES_PER_MOVE * index + place] = first_feature(moves[index]) + listed[place]
    return cast(p_char, features)[: count * FEATURES_PER_MOVE * sizeof(i32)]
