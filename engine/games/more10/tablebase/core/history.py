"""Checks what the tablebase says against the history of a game.

The winner lowers the entry with every move, so its line never repeats itself. Only the past can spoil it: a position
that has stood twice, or a knot whose strategies counted on finding it untouched.
"""

# A GameHistory is passed by value, and mypy cannot see into it.
# mypy: disable-error-code="attr-defined"

from cython import address, bint, declare, float as f32, int as i32, p_void, pointer, struct, void

from henka.engine.core.constants import ALL_MOVES, EXACT, MATE, NO_MOVE, NO_SCORE
from henka.engine.core.native import Key, Move, int64_t, native, native_inline
from henka.engine.core.native.stop_flag import StopFlag, should_stop
from henka.engine.core.rules.encoding import destination_of, scramble
from henka.engine.core.rules.key_history import KeyHistory, last_key, pop_key, push_key
from henka.engine.core.search.transposition import TT, TTEntry, tt_probe, tt_store
from henka.engine.games.more10.core.constants import MAX_MORE10_MOVES
from henka.engine.games.more10.core.position import More10Position, generate_more10, play_more10

from .captures import entry_before_capture
from .constants import OPEN_ENTRY, REPETITION_RANK, REPETITION_WIN, UNREADABLE_ENTRY
from .probe import TablebaseSet, knot_rank, probe_tablebase

# The positions since the last capture. Each hash is a sum over positions, so their order does not matter.
GameHistory = struct(
    visits_hash=Key,
    dead_ends_hash=Key,  # of those that have stood twice
    lowest_spoiled=i32,  # every smaller entry holds
)
TablebaseSearchState = struct(
    tablebases=pointer[TablebaseSet],
    tt=pointer[TT],
    stop_flag=pointer[StopFlag],
    keys=KeyHistory,
    guide=p_void,  # a Guide
    nodes=int64_t,
    node_limit=int64_t,
    seldepth=i32,
    lookahead_depth=i32,
    aborted=bint,
    met_damage=bint,
)
# A move and what it leads to, which will have stood `occurrences` times. Its score is NO_SCORE unless it is proven.
Choice = struct(
    after=More10Position,
    move=Move,
    entry=i32,
    score=i32,
    captures=bint,
    occurrences=i32,
    number=i32,  # in the guide, or -1
    weight=f32,
)


@native_inline
def empty_history() -> GameHistory:
    history = declare(GameHistory)
    # Not zero, so that no key equals that of the ordinary search, which shares the transposition table.
    history.visits_hash = scramble(1)
    history.dead_ends_hash = scramble(2)
    history.lowest_spoiled = OPEN_ENTRY
    return history


@native
def read_entry(state: pointer[TablebaseSearchState], position: pointer[More10Position]) -> i32:
    entry: i32 = probe_tablebase(state.tablebases, position)
    if entry == UNREADABLE_ENTRY:
        state.aborted = True
        state.met_damage = True
        return OPEN_ENTRY
    return entry


@native
def step_onto(state: pointer[TablebaseSearchState], position: pointer[More10Position]) -> i32:
    """Extend the key history, and return how often the position has now stood."""
    push_key(address(state.keys), position.key, False)
    return last_key(address(state.keys)).occurrences


@native
def history_with(
    state: pointer[TablebaseSearchState], history: GameHistory, position: pointer[More10Position], occurrences: i32
) -> GameHistory:
    history.visits_hash += scramble(position.key)
    history.lowest_spoiled = min(history.lowest_spoiled, knot_rank(state.tablebases, position))
    if occurrences == 2:
        history.dead_ends_hash += scramble(~position.key)
        history.lowest_spoiled = min(history.lowest_spoiled, read_entry(state, position))
    return history


@native_inline
def must_give_up(state: pointer[TablebaseSearchState]) -> bint:
    """Count a node, unless a limit forbids it."""
    state.aborted = state.aborted or state.nodes >= state.node_limit or should_stop(state.stop_flag)
    state.nodes += not state.aborted
    return state.aborted


@native_inline
def score_of_entry(entry: i32) -> i32:
    size: i32 = (MATE if entry < REPETITION_RANK else REPETITION_WIN) - entry
    return size if entry & 1 else -size


@native_inline
def one_ply_earlier(proven: i32) -> i32:
    return 1 - proven if proven > 0 else -1 - proven


@native
def make_choice(
    state: pointer[TablebaseSearchState], position: pointer[More10Position], move: Move, choice: pointer[Choice]
) -> void:
    """Fill in a choice. It gets a score if it loses by repetition, or leaves the past behind by a capture."""
    play_more10(address(choice.after), position, move)
    choice.move = move
    choice.entry = read_entry(state, address(choice.after))
    choice.captures = position.board[destination_of(move)] != 0
    choice.score = NO_SCORE
    choice.occurrences = 1
    if not choice.captures:
        choice.occurrences = step_onto(state, address(choice.after))
        if choice.occurrences >= 3:
            choice.score = 1 - MATE
        pop_key(address(state.keys))
    elif choice.entry != OPEN_ENTRY:
        choice.score = score_of_entry(entry_before_capture(choice.entry))


@native
def settle_choice(state: pointer[TablebaseSearchState], choice: pointer[Choice], history: GameHistory) -> void:
    if choice.score == NO_SCORE and choice.entry != OPEN_ENTRY:
        reply: i32 = checked_score(state, address(choice.after), choice.entry, history)
        choice.score = NO_SCORE if reply == NO_SCORE else one_ply_earlier(reply)


@native
def checked_score(
    state: pointer[TablebaseSearchState], position: pointer[More10Position], entry: i32, history: GameHistory
) -> i32:
    """Return the score of a decided position if the winner can still lower the entry to the end, else NO_SCORE."""
    if entry < history.lowest_spoiled:
        return score_of_entry(entry)
    if knot_rank(state.tablebases, position) != OPEN_ENTRY:
        return NO_SCORE
    key: Key = position.key ^ history.dead_ends_hash ^ scramble(history.lowest_spoiled + 3)
    tt_entry = declare(TTEntry)
    tt_probe(state.tt, key, 0, address(tt_entry))
    if tt_entry.bound:
        return tt_entry.score
    if must_give_up(state):
        return NO_SCORE
    best = declare(Choice)
    choose_descent(state, position, entry, history, address(best))
    if state.aborted:
        return NO_SCORE
    tt_store(state.tt, key, 0, NO_MOVE, best.score, 0, 0, EXACT)
    return best.score


@native
def choose_descent(
    state: pointer[TablebaseSearchState],
    position: pointer[More10Position],
    entry: i32,
    history: GameHistory,
    best: pointer[Choice],
) -> void:
    """Find the best move that lowers a decided position's entry. Its score is NO_SCORE if the result may not hold."""
    moves = declare(Move[MAX_MORE10_MOVES])
    choice = declare(Choice)
    wins: bint = entry & 1
    best.move = NO_MOVE
    best.score = -MATE
    index: i32
    for index in range(generate_more10(position, moves, ALL_MOVES)):
        make_choice(state, position, moves[index], address(choice))
        if choice.entry < entry and choice.entry & 1 != wins:
            settle_choice(state, address(choice), history)
        if choice.score == NO_SCORE and not wins:
            best.score = NO_SCORE
            return
        if best.score < choice.score != NO_SCORE:
            best[0] = choice
        if wins and best.score >= score_of_entry(entry):
            return
    if wins and best.score < 0:
        best.score = NO_SCORE
