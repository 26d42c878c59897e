"""What one search thread keeps, how it steps through the tree, and when a line is over."""

import cython

if not cython.compiled:
    from .bitboard import WHOLE_BOARD
    from .constants import (
        ALL_MOVES,
        LIKELY_WIN,
        LOST,
        LOWER_BOUND,
        MATE,
        MAX_MOVES,
        MAX_PLY,
        MORE10,
        NO_MOVE,
        NO_SCORE,
        ONGOING,
        PROVEN,
        UPPER_BOUND,
        WON,
    )
    from .correction import Corrections, Likeness
    from .encoding import scramble
    from .evaluation import Path, evaluate
    from .history import History, sequels_of
    from .intrinsics import Key, Move, int64_t, memcpy, prefetch, store_shared
    from .ordering import Picker, start_picking
    from .position import Position, generate, key_of, material_verdict, may_declare, play
    from .signals import Alarm, is_ringing
    from .trail import Trail, extend_trail, final_occurrence, judge_cycle, last_step, repetition_verdict, shorten_trail
    from .transposition import Recollection, Table, cluster_for

Frame = cython.struct(
    position=cython.pointer[Position],  # on the path
    raw_evaluation=cython.int,  # as the table keeps it
    evaluation=cython.int,  # with its correction; NO_SCORE in check
    likeness=Likeness,
    move=Move,  # the one being searched from here
    line_length=cython.int,
    line=Move[MAX_PLY + 1],
    picker=Picker,
)

SearchState = cython.struct(
    path=Path,
    frames=Frame[MAX_PLY + 3],
    history=History,
    corrections=Corrections,
    trail=Trail,
    table=cython.pointer[Table],
    alarm=cython.pointer[Alarm],
    nodes=int64_t,
    node_limit=int64_t,
    aborted=cython.bint,
    selective_depth=cython.int,
    root_depth=cython.int,
    root_score=cython.int,
    root_effort=int64_t,  # the nodes that the best move at the root took
    root_move=Move,  # the one to try first
    root_move_count=cython.int,  # 0 makes the root a node like any other, whose moves may be pruned
    root_moves=Move[MAX_MOVES],
    root_index=cython.int,  # on the trail
    last_null_index=cython.int,  # no repetition reaches back across a null move
    plies_left=cython.int,  # until the game is drawn by length
    may_declare=cython.bint,
    path_verdicts=int64_t,  # how many lines have ended in a way that holds only for their path
    salt=Key,  # see rules_salt
)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def rules_salt(state: cython.pointer[SearchState]) -> Key:
    """Hash what a stored mate depends on besides its position, so that one proven under other terms is not found."""
    salt: Key = scramble(state.may_declare)
    critical: cython.int = final_occurrence(state.frames[0].position.game) - 1
    index: cython.int
    for index in range(state.trail.length):
        if state.trail.steps[index].occurrences == critical:
            salt += scramble(state.trail.steps[index].key)
    return salt


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def table_key(state: cython.pointer[SearchState]) -> Key:
    return last_step(cython.address(state.trail)).key ^ state.salt


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def enter(state: cython.pointer[SearchState], ply: cython.int, move: Move) -> cython.void:
    """Make a move from the position at `ply`. This is the one place that counts a node."""
    after: cython.pointer[Position] = state.frames[ply + 1].position
    state.frames[ply].move = move
    play(after, state.frames[ply].position, move)
    state.path.summed[ply + 1] = 0
    prefetch(cluster_for(state.table, key_of(after) ^ state.salt))
    extend_trail(cython.address(state.trail), after)
    store_shared(cython.address(state.nodes), state.nodes + 1)
    if state.nodes >= state.node_limit or (state.nodes & 255 == 0 and is_ringing(state.alarm)):
        state.aborted = True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def leave(state: cython.pointer[SearchState]) -> cython.void:
    shorten_trail(cython.address(state.trail))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def begin_moves(
    state: cython.pointer[SearchState], ply: cython.int, hash_move: Move, skips_quiet_moves: cython.bint
) -> cython.pointer[Picker]:
    picker: cython.pointer[Picker] = cython.address(state.frames[ply].picker)
    history: cython.pointer[History] = cython.address(state.history)
    picker.experience.history = history
    picker.experience.last = sequels_of(history, state.frames[ply - 1].move if ply >= 1 else NO_MOVE)
    picker.experience.previous = sequels_of(history, state.frames[ply - 2].move if ply >= 2 else NO_MOVE)
    if state.frames[ply].evaluation == NO_SCORE:
        picker.attacked = WHOLE_BOARD
    start_picking(picker, hash_move, skips_quiet_moves)
    return picker


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def extend_line(state: cython.pointer[SearchState], ply: cython.int, move: Move) -> cython.void:
    frame: cython.pointer[Frame] = state.frames + ply
    frame.line[0] = move
    memcpy(frame.line + 1, frame[1].line, frame[1].line_length * cython.sizeof(Move))
    frame.line_length = frame[1].line_length + 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def verdict_score(verdict: cython.int, win: cython.int) -> cython.int:
    return win if verdict == WON else -win if verdict == LOST else 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def shogi_repetition_score(state: cython.pointer[SearchState], ply: cython.int) -> cython.int:
    """Score a position that has stood before as if the cycle went on. Only an ending at once is a proof."""
    trail: cython.pointer[Trail] = cython.address(state.trail)
    game: cython.int = state.frames[ply].position.game
    verdict: cython.int = ONGOING if state.last_null_index else repetition_verdict(trail, game)
    if verdict == ONGOING:
        return verdict_score(judge_cycle(trail, game, 2), LIKELY_WIN - ply)
    return verdict_score(verdict, (MATE if ply == 1 else LIKELY_WIN) - ply)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def more10_repetition_score(state: cython.pointer[SearchState], ply: cython.int) -> cython.int:
    """Score a third occurrence, which wins for the side to move, or return NO_SCORE.

    One that lies wholly inside the search is let pass. Nearly every deep line has some, and each keeps all the
    results above it out of the table.
    """
    trail: cython.pointer[Trail] = cython.address(state.trail)
    second: cython.int = last_step(trail).previous
    if last_step(trail).occurrences < 3 or trail.steps[second].previous > state.root_index:
        return NO_SCORE
    if second <= state.root_index:
        return MATE - ply
    state.path_verdicts += 1
    return LIKELY_WIN - ply


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def playable_length(state: cython.pointer[SearchState]) -> cython.int:
    """Return how much of the best line can be played before a repetition ends the game."""
    frames: cython.pointer[Frame] = state.frames
    trail: cython.pointer[Trail] = cython.address(state.trail)
    length: cython.int = 0
    while length < frames.line_length and not (length and repetition_verdict(trail, frames.position.game)):
        play(frames[length + 1].position, frames[length].position, frames.line[length])
        length += 1
        extend_trail(trail, frames[length].position)
    while trail.length > state.root_index + 1:
        shorten_trail(trail)
    return length


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def final_score(state: cython.pointer[SearchState], ply: cython.int) -> cython.int:
    """Return the score of a line that ends at `ply` without a look at its moves, or NO_SCORE."""
    frame: cython.pointer[Frame] = state.frames + ply
    position: cython.pointer[Position] = frame.position
    if material_verdict(position) == LOST:
        return ply - MATE
    if last_step(cython.address(state.trail)).previous >= state.last_null_index:
        score: cython.int = (
            more10_repetition_score(state, ply) if position.game == MORE10 else shogi_repetition_score(state, ply)
        )
        if score != NO_SCORE:
            return score
    if ply >= state.plies_left:
        return 0 if generate(position, frame.picker.moves, ALL_MOVES) else ply - MATE
    if state.may_declare and may_declare(position):
        return MATE - ply - 1
    return evaluate(cython.address(state.path), ply) if ply >= MAX_PLY else NO_SCORE


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def settles(
    state: cython.pointer[SearchState], known: cython.pointer[Recollection], depth: cython.int, beta: cython.int
) -> cython.bint:
    """Tell whether a table entry answers a search with the null window just below `beta`."""
    if known.depth < depth or not known.bound & (LOWER_BOUND if known.score >= beta else UPPER_BOUND):
        return False
    return abs(known.score) < PROVEN or MATE - abs(known.score) <= state.plies_left
