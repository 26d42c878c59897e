"""Play under repetition: alpha-beta over the moves that are not proven to lose, with the game's whole history.

Scores count from the node itself, and a hash key includes every position since the last capture, so a result is
never used with another history. Windows stay among the guesses, so a score beyond DECIDED is always a proof.
"""

from cython import address, bint, cast, declare, float as f32, int as i32, pointer, struct, void

from henka.engine.core.constants import ALL_MOVES, EXACT, LOWER_BOUND, MATE, MAX_PLY, NO_MOVE, NO_SCORE, UPPER_BOUND
from henka.engine.core.native import Key, Move, native, native_inline
from henka.engine.core.rules.key_history import pop_key
from henka.engine.core.search.transposition import TTEntry, tt_probe, tt_store
from henka.engine.games.more10.core.constants import MAX_MORE10_MOVES
from henka.engine.games.more10.core.position import More10Position, generate_more10

from .constants import DECIDED, LOOKAHEAD_PLIES, OPEN_ENTRY
from .guide import Guide, weigh_choice
from .history import (
    Choice,
    GameHistory,
    TablebaseSearchState,
    choose_descent,
    empty_history,
    history_with,
    make_choice,
    must_give_up,
    one_ply_earlier,
    settle_choice,
    step_onto,
)
from .lookahead import guess_from, look_ahead
from .probe import knot_rank

# A node: the safe moves, whose result is not proven, their weight in all, and the best of the others. `history`
# includes the node itself.
TablebaseNode = struct(history=GameHistory, safe=Choice[MAX_MORE10_MOVES], count=i32, weight=f32, move=Move, score=i32)


@native_inline
def guide_of(state: pointer[TablebaseSearchState]) -> pointer[Guide]:
    return cast(pointer[Guide], state.guide)


@native_inline
def add_visits_left(state: pointer[TablebaseSearchState], choice: pointer[Choice], change: i32) -> void:
    if choice.number >= 0:
        guide_of(state).visits_left[choice.number] += change


@native_inline
def clear_node(node: pointer[TablebaseNode]) -> void:
    node.count = 0
    node.weight = 0
    node.move = NO_MOVE
    node.score = -MATE


@native
def add_to_node(
    state: pointer[TablebaseSearchState], node: pointer[TablebaseNode], choice: pointer[Choice], first: Move
) -> void:
    """Keep the safe moves in order: `first`, then the heaviest."""
    if choice.score != NO_SCORE:
        if choice.score > node.score:
            node.score = choice.score
            node.move = choice.move
        return
    weigh_choice(guide_of(state), choice)
    node.weight += choice.weight
    place: i32 = node.count
    while place and node.safe[place - 1].move != first:
        if choice.move != first and choice.weight <= node.safe[place - 1].weight:
            break
        node.safe[place] = node.safe[place - 1]
        place -= 1
    node.safe[place] = choice[0]
    node.count += 1


@native
def list_choices(
    state: pointer[TablebaseSearchState], position: pointer[More10Position], first: Move, node: pointer[TablebaseNode]
) -> void:
    moves = declare(Move[MAX_MORE10_MOVES])
    choice = declare(Choice)
    clear_node(node)
    index: i32
    for index in range(generate_more10(position, moves, ALL_MOVES)):
        make_choice(state, position, moves[index], address(choice))
        settle_choice(state, address(choice), node.history)
        add_to_node(state, node, address(choice), first)


@native
def enter_choice(state: pointer[TablebaseSearchState], choice: pointer[Choice], history: GameHistory) -> GameHistory:
    """Put a choice on the key history, and return the history that includes it."""
    occurrences: i32 = step_onto(state, address(choice.after))
    return history_with(state, empty_history() if choice.captures else history, address(choice.after), occurrences)


@native_inline
def history_key(position: pointer[More10Position], history: GameHistory) -> Key:
    return position.key ^ history.visits_hash


@native
def probe_proof(state: pointer[TablebaseSearchState], choice: pointer[Choice], history: GameHistory) -> void:
    """Give a choice the score that an earlier search has proven for it, if there is one."""
    tt_entry = declare(TTEntry)
    tt_probe(
        state.tt,
        history_key(address(choice.after), enter_choice(state, choice, history)),
        0,
        address(tt_entry),
    )
    pop_key(address(state.keys))
    if tt_entry.bound and abs(tt_entry.score) >= DECIDED:
        choice.score = one_ply_earlier(tt_entry.score)


@native
def search_safe_moves(
    state: pointer[TablebaseSearchState],
    node: pointer[TablebaseNode],
    ply: i32,
    depth: i32,
    alpha: i32,
    beta: i32,
) -> void:
    """Raise the node's score and move by searching its safe moves. A forced move costs no depth."""
    depth -= node.count > 1 or ply == 0
    index: i32
    for index in range(node.count):
        if node.score >= beta:
            return
        alpha = max(alpha, node.score)
        choice: pointer[Choice] = address(node.safe[index])
        history: GameHistory = enter_choice(state, choice, node.history)
        add_visits_left(state, choice, -1)
        reply: i32 = tablebase_search(state, choice, history, ply + 1, depth, -beta, -alpha)
        add_visits_left(state, choice, 1)
        pop_key(address(state.keys))
        if state.aborted:
            return
        score: i32 = one_ply_earlier(reply) if abs(reply) >= DECIDED else -reply
        if score > node.score:
            node.score = score
            node.move = choice.move


@native
def tablebase_search(
    state: pointer[TablebaseSearchState],
    arrival: pointer[Choice],
    history: GameHistory,
    ply: i32,
    depth: i32,
    alpha: i32,
    beta: i32,
) -> i32:
    if must_give_up(state):
        return 0
    state.seldepth = max(state.seldepth, ply)
    key: Key = history_key(address(arrival.after), history)
    tt_entry = declare(TTEntry)
    tt_probe(state.tt, key, 0, address(tt_entry))
    if tt_entry.bound:
        is_outside: bint = tt_entry.score >= beta if tt_entry.bound == LOWER_BOUND else tt_entry.score <= alpha
        is_current: bint = tt_entry.raw_eval == guide_of(state).stamp and tt_entry.depth >= depth
        if abs(tt_entry.score) >= DECIDED or (is_current and (tt_entry.bound == EXACT or is_outside)):
            return tt_entry.score
    node = declare(TablebaseNode)
    node.history = history
    list_choices(state, address(arrival.after), tt_entry.move, address(node))
    if node.score < 0 and node.count:
        if (depth <= 0 and node.count > 1) or ply >= MAX_PLY:
            if 0 <= arrival.number < guide_of(state).expanded:
                return look_ahead(guide_of(state), arrival.number, state.lookahead_depth, LOOKAHEAD_PLIES, alpha, beta)
            return guess_from(node.weight)
        search_safe_moves(state, address(node), ply, depth, alpha, beta)
    if not state.aborted:
        bound: i32 = LOWER_BOUND if node.score >= beta else UPPER_BOUND if node.score <= alpha else EXACT
        # A proof is worth keeping: the next move's search must find it again, however short its time.
        worth: i32 = MAX_PLY if abs(node.score) >= DECIDED else depth
        tt_store(state.tt, key, 0, node.move, node.score, guide_of(state).stamp, worth, bound)
    return node.score


@native
def follow_line(
    state: pointer[TablebaseSearchState],
    position: pointer[More10Position],
    history: GameHistory,
    line: pointer[Move],
    room: i32,
) -> i32:
    """Continue a line from its first move, by TT moves and then down the tablebase, and return its length."""
    choice = declare(Choice)
    node = declare(TablebaseNode)
    tt_entry = declare(TTEntry)
    here: More10Position = position[0]
    node.history = history
    descends: bint = False
    length: i32 = 0
    move: Move = line[0]
    while move != NO_MOVE and length < room:
        line[length] = move
        length += 1
        make_choice(state, address(here), move, address(choice))
        if not descends:
            # From a settled move on, the line keeps the history that its score was worked out with.
            history = node.history
            settle_choice(state, address(choice), history)
            descends = choice.score != NO_SCORE
        history = empty_history() if choice.captures else history
        node.history = enter_choice(state, address(choice), node.history)
        here = choice.after
        if choice.score == 1 - MATE or (descends and knot_rank(state.tablebases, address(here)) != OPEN_ENTRY):
            break
        if descends:
            choose_descent(state, address(here), choice.entry, history, address(choice))
            move = NO_MOVE if choice.score == NO_SCORE else choice.move
        else:
            tt_probe(state.tt, history_key(address(here), node.history), 0, address(tt_entry))
            list_choices(state, address(here), tt_entry.move, address(node))
            if node.score > 0 or not node.count:
                move = node.move
            else:
                move = tt_entry.move if tt_entry.move in (node.move, node.safe[0].move) else NO_MOVE
    _: i32
    for _ in range(length):
        pop_key(address(state.keys))
    return length
