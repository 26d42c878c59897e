"""The scores of lines that end without a look at their moves: by repetition, material, length or declaration."""

from cython import address, int as i32, pointer

from henka.engine.core.constants import ALL_MOVES, LIKELY_WIN, LOST, MATE, MAX_PLY, NO_SCORE, ONGOING, WON
from henka.engine.core.native import native, native_inline
from henka.engine.core.nnue.evaluation import evaluate
from henka.engine.core.rules.dispatch import (
    Position,
    generate,
    judge_cycle,
    material_verdict,
    may_declare,
    play,
    repetition_loses,
    side_to_move,
)
from henka.engine.core.rules.key_history import KeyHistory, last_key, pop_key
from henka.engine.core.rules.position import push_position, repetition_verdict

from .state import Frame, SearchState


@native_inline
def verdict_score(verdict: i32, win: i32) -> i32:
    return win if verdict == WON else -win if verdict == LOST else 0


@native
def cycle_score(state: pointer[SearchState], ply: i32) -> i32:
    """Score a position that has stood before as if the cycle went on. Only an ending at once is a proof."""
    keys: pointer[KeyHistory] = address(state.keys)
    position: pointer[Position] = state.frames[ply].position
    verdict: i32 = ONGOING if state.last_null_index else repetition_verdict(keys, position)
    if verdict == ONGOING:
        return verdict_score(judge_cycle(position, keys, 2), LIKELY_WIN - ply)
    return verdict_score(verdict, (MATE if ply == 1 else LIKELY_WIN) - ply)


@native
def losing_repetition_score(state: pointer[SearchState], ply: i32) -> i32:
    """Score a third occurrence, which wins for the side to move, or return NO_SCORE.

    One that lies wholly inside the search is let pass. Nearly every deep line has some, and each keeps all the
    results above it out of the table.
    """
    keys: pointer[KeyHistory] = address(state.keys)
    second: i32 = last_key(keys).previous
    if last_key(keys).occurrences < 3 or keys.entries[second].previous > state.root_index:
        return NO_SCORE
    if second <= state.root_index:
        return MATE - ply
    state.path_verdicts += 1
    return LIKELY_WIN - ply


@native
def playable_length(state: pointer[SearchState]) -> i32:
    """Return how much of the best line can be played before a repetition ends the game."""
    frames: pointer[Frame] = state.frames
    keys: pointer[KeyHistory] = address(state.keys)
    length: i32 = 0
    while length < frames.pv_length and not (length and repetition_verdict(keys, frames.position)):
        play(frames[length + 1].position, frames[length].position, frames.pv[length])
        length += 1
        push_position(keys, frames[length].position)
    while keys.length > state.root_index + 1:
        pop_key(keys)
    return length


@native_inline
def terminal_score(state: pointer[SearchState], ply: i32) -> i32:
    """Return the score of a line that ends at `ply` without a look at its moves, or NO_SCORE."""
    frame: pointer[Frame] = state.frames + ply
    position: pointer[Position] = frame.position
    if material_verdict(position) == LOST:
        return ply - MATE
    if last_key(address(state.keys)).previous >= state.last_null_index:
        score: i32 = losing_repetition_score(state, ply) if repetition_loses(position) else cycle_score(state, ply)
        if score != NO_SCORE:
            return score
    if ply >= state.plies_left:
        return 0 if generate(position, frame.picker.moves, ALL_MOVES) else ply - MATE
    if state.may_declare and may_declare(position, state.declaration_bonuses[side_to_move(position)]):
        return MATE - ply - 1
    return evaluate(address(state.path), ply) if ply >= MAX_PLY else NO_SCORE
