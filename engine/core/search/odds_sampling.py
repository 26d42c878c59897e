"""In a tuning build, searches a sample of moves in full, and records how their odds depend on each parameter."""

from cython import address, bint, cast, int as i32, pointer, short as i16, void

from henka.engine.core.constants import INFINITE, MAX_EVALUATION
from henka.engine.core.native import Key, Move, native, native_inline
from henka.engine.core.rules.encoding import scramble
from henka.engine.core.rules.position import captures_enemy
from henka.engine.core.startup import TUNED

from .node import Node
from .odds import find_node_odds, move_odds
from .search import search
from .state import Frame, OddsSampler, SearchState, make_move, tt_key, unmake_move


@native_inline
def all_odds(frame: pointer[Frame], node: pointer[Node], move: Move, alpha: i32) -> i32:
    """With the terms that a hopeless move is spared."""
    find_node_odds(frame, node, alpha)
    node.least_odds = -INFINITE
    return move_odds(frame, node, move)


@native_inline
def beats_alpha(state: pointer[SearchState], node: pointer[Node], move: Move, alpha: i32) -> bint:
    """At the node's own depth, and again two plies deeper."""
    make_move(state, node.ply, move)
    beats: bint = -search(state, node.ply + 1, node.depth - 1, -alpha - 1, -alpha, True) > alpha
    beats = beats and -search(state, node.ply + 1, node.depth + 1, -alpha - 1, -alpha, False) > alpha
    unmake_move(state)
    return beats


@native
def sample_odds(state: pointer[SearchState], node: Node, move: Move, alpha: i32) -> void:
    """Shallow nodes are so many that fewer of their moves are taken."""
    sampler: pointer[OddsSampler] = address(state.odds_sampler)
    room: i32 = sampler.room
    lot: i32 = scramble(tt_key(state) + cast(Key, state.nodes) + move) & 1023
    if room < 4 + sampler.parameters or abs(alpha) >= MAX_EVALUATION or lot >= min(6 * node.depth, 64):
        return
    frame: pointer[Frame] = state.frames + node.ply
    row: pointer[i16] = sampler.row
    row[1] = node.depth
    row[2] = captures_enemy(frame.position, move)
    row[3] = all_odds(frame, address(node), move, alpha)
    index: i32
    for index in range(sampler.parameters):
        TUNED[sampler.places[index]] += sampler.steps[index]
        row[4 + index] = all_odds(frame, address(node), move, alpha) - row[3]
        TUNED[sampler.places[index]] -= sampler.steps[index]
    sampler.room = 0  # so that nothing below this move is sampled
    row[0] = beats_alpha(state, address(node), move, alpha)
    size: i32 = 0 if state.aborted else 4 + sampler.parameters
    sampler.row += size
    sampler.room = room - size
