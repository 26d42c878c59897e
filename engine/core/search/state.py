"""What one search thread keeps, and how it steps through the tree."""

from cython import (
    address,
    bint,
    int as i32,
    pointer,
    schar as i8,
    short as i16,
    sizeof,
    struct,
    uchar as u8,
    ushort as u16,
    void,
)

from henka.engine.core.constants import (
    LOWER_BOUND,
    MATE,
    MAX_MOVES,
    MAX_PLY,
    NO_MOVE,
    NO_SCORE,
    PROVEN,
    UPPER_BOUND,
    VOLATILITY_SHIFT,
)
from henka.engine.core.native import Key, Move, int64_t, memcpy, native, native_inline, prefetch, store_shared
from henka.engine.core.native.stop_flag import StopFlag, should_stop
from henka.engine.core.nnue.constants import USUAL_VOLATILITY
from henka.engine.core.nnue.evaluation import Path, note_position
from henka.engine.core.rules.dispatch import (
    Position,
    find_attack_maps,
    key_of,
    likely_key_after,
    play,
    repetition_limit,
)
from henka.engine.core.rules.encoding import scramble
from henka.engine.core.rules.key_history import KeyHistory, last_key, pop_key
from henka.engine.core.rules.position import captures_enemy, in_check, push_position

from .correction import CorrectionHistory
from .history import History, HistoryTables, continuation_of
from .movepick import MovePicker, start_picking
from .transposition import TT, TTEntry, cluster_for, tt_probe, tt_store

Frame = struct(
    position=pointer[Position],  # on the path
    raw_eval=i32,  # as the transposition table keeps it
    static_eval=i32,  # with its correction; NO_SCORE in check
    volatility=i32,  # in check, that of the position before
    correction_keys=u16[5],
    move=Move,  # the one being searched from here
    is_quiet=bint,  # that move
    reduction=i32,  # with which that move is being searched
    promise=i32,  # how much better than usual its odds are
    cutoffs=i32,  # by the nodes of this ply, since their grandparent began
    pv_length=i32,
    pv=Move[MAX_PLY + 1],
    picker=MovePicker,
)

# Which search parameters odds_sampling.py varies and by how much, where its next row goes, and the numbers left there.
OddsSampler = struct(parameters=i32, places=u8[128], steps=i16[128], row=pointer[i16], room=i32)

SearchState = struct(
    path=Path,
    frames=Frame[MAX_PLY + 3],
    history=History,
    corrections=CorrectionHistory,
    keys=KeyHistory,
    policy=pointer[i8],  # or NULL
    tt=pointer[TT],
    stop_flag=pointer[StopFlag],
    nodes=int64_t,
    node_limit=int64_t,
    aborted=bint,
    seldepth=i32,
    root_depth=i32,
    root_score=i32,
    best_move_nodes=int64_t,  # the nodes that the best move at the root took
    root_move=Move,  # the one to try first
    root_move_count=i32,  # 0 makes the root a node like any other, whose moves may be pruned
    root_moves=Move[MAX_MOVES],
    idle_toll=i32,  # see stand_off.py
    root_index=i32,  # in `keys`
    last_null_index=i32,  # no repetition reaches back across a null move
    plies_left=i32,  # until the game is drawn by length
    may_declare=bint,
    declaration_bonuses=i16[2],  # by side
    path_verdicts=int64_t,  # how many lines have ended in a way that holds only for their path
    salt=Key,  # see rules_salt
    odds_sampler=OddsSampler,
)


@native
def rules_salt(state: pointer[SearchState]) -> Key:
    """Hash what a stored mate depends on besides its position, so that one proven under other terms is not found."""
    salt: Key = scramble(state.may_declare + 2 * state.declaration_bonuses[0] + 1024 * state.declaration_bonuses[1])
    critical: i32 = repetition_limit(state.frames[0].position) - 1
    index: i32
    for index in range(state.keys.length):
        if state.keys.entries[index].occurrences == critical:
            salt += scramble(state.keys.entries[index].key)
    return salt


@native_inline
def tt_key(state: pointer[SearchState]) -> Key:
    return last_key(address(state.keys)).key ^ state.salt


@native_inline
def make_move(state: pointer[SearchState], ply: i32, move: Move) -> void:
    """Make a move from the position at `ply`. This is the one place that counts a node."""
    after: pointer[Position] = state.frames[ply + 1].position
    prefetch(cluster_for(state.tt, likely_key_after(state.frames[ply].position, move) ^ state.salt))
    state.frames[ply].move = move
    state.frames[ply].is_quiet = not captures_enemy(state.frames[ply].position, move)
    state.frames[ply].reduction = 0
    state.frames[ply].promise = 0
    play(after, state.frames[ply].position, move)
    prefetch(cluster_for(state.tt, key_of(after) ^ state.salt))
    note_position(address(state.path), ply + 1)
    push_position(address(state.keys), after)
    store_shared(address(state.nodes), state.nodes + 1)
    if state.nodes >= state.node_limit or (state.nodes & 255 == 0 and should_stop(state.stop_flag)):
        state.aborted = True


@native_inline
def unmake_move(state: pointer[SearchState]) -> void:
    pop_key(address(state.keys))


@native_inline
def enter_node(state: pointer[SearchState], ply: i32, tt_entry: pointer[TTEntry]) -> void:
    """Find the attack maps, which most nodes need, while the TT entry comes from memory."""
    frame: pointer[Frame] = state.frames + ply
    frame.static_eval = NO_SCORE
    frame.raw_eval = NO_SCORE
    frame.volatility = state.frames[ply - 1].volatility if ply else USUAL_VOLATILITY
    if not in_check(frame.position):
        find_attack_maps(frame.position, address(frame.picker.maps))
    tt_probe(state.tt, tt_key(state), ply, tt_entry)


@native_inline
def store_node(state: pointer[SearchState], ply: i32, move: Move, score: i32, depth: i32, flags: i32) -> void:
    frame: pointer[Frame] = state.frames + ply
    flags |= frame.volatility << VOLATILITY_SHIFT
    tt_store(state.tt, tt_key(state), ply, move, score, frame.raw_eval, depth, flags)


@native_inline
def move_before(state: pointer[SearchState], ply: i32, plies: i32) -> Move:
    return state.frames[ply - plies].move if ply >= plies else NO_MOVE


@native_inline
def find_histories(state: pointer[SearchState], ply: i32, histories: pointer[HistoryTables]) -> void:
    histories.history = address(state.history)
    histories.last = continuation_of(histories.history, move_before(state, ply, 1))
    histories.previous = continuation_of(histories.history, move_before(state, ply, 2))


@native_inline
def begin_moves(state: pointer[SearchState], ply: i32, tt_move: Move, skip_quiets: bint) -> pointer[MovePicker]:
    picker: pointer[MovePicker] = address(state.frames[ply].picker)
    find_histories(state, ply, address(picker.histories))
    picker.last = move_before(state, ply, 1)
    picker.policy = state.policy
    start_picking(picker, tt_move, skip_quiets)
    return picker


@native_inline
def update_pv(state: pointer[SearchState], ply: i32, move: Move) -> void:
    frame: pointer[Frame] = state.frames + ply
    frame.pv[0] = move
    memcpy(frame.pv + 1, frame[1].pv, frame[1].pv_length * sizeof(Move))
    frame.pv_length = frame[1].pv_length + 1


@native_inline
def tt_cutoff(state: pointer[SearchState], tt_entry: pointer[TTEntry], depth: i32, beta: i32) -> bint:
    """Tell whether a TT entry answers a search with the null window just below `beta`."""
    if tt_entry.depth < depth or not tt_entry.bound & (LOWER_BOUND if tt_entry.score >= beta else UPPER_BOUND):
        return False
    return abs(tt_entry.score) < PROVEN or MATE - abs(tt_entry.score) <= state.plies_left
