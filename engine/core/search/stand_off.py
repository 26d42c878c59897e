"""Breaks a stand-off: the longer a game has stood still, the more the root charges for a move that only waits.

Only the root's choice is touched, so no score in the tree or the transposition table depends on the toll.
"""

from cython import address, bint, int as i32, pointer

from henka.engine.core.constants import LIKELY_WIN, MAX_EVALUATION
from henka.engine.core.native import Move, native, native_inline
from henka.engine.core.rules.dispatch import Position, is_idle_step, play
from henka.engine.core.rules.key_history import KeyHistory, last_key, pop_key
from henka.engine.core.rules.position import push_position

from .state import SearchState


@native
def count_idle_plies(positions: pointer[Position], keys: pointer[KeyHistory]) -> i32:
    ply: i32 = keys.length - 1
    while ply and is_idle_step(positions + ply - 1, positions + ply, keys.entries[ply].previous >= 0):
        ply -= 1
    return keys.length - 1 - ply


@native
def root_toll(state: pointer[SearchState], move: Move) -> i32:
    positions: pointer[Position] = state.path.positions
    play(positions + 1, positions, move)
    push_position(address(state.keys), positions + 1)
    is_idle: bint = is_idle_step(positions, positions + 1, last_key(address(state.keys)).previous >= 0)
    pop_key(address(state.keys))
    return state.idle_toll * is_idle


@native_inline
def plus_toll(score: i32, toll: i32) -> i32:
    """A win stays what it is. No score lies near the bound, so their order is kept."""
    return score + toll if abs(score) < (MAX_EVALUATION + LIKELY_WIN) // 2 else score
