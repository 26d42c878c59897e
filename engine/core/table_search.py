"""The repetition fight: alpha-beta over the moves that are not proven to lose, with the game's whole history.

Scores count from the node itself, and a hash key includes every position since the last capture, so a result is
never used with another history. Windows stay among the guesses, so a score beyond DECIDED is always a proof.
"""

import cython

if not cython.compiled:
    from .constants import (
        ALL_MOVES,
        DECIDED,
        EXACT,
        LOWER_BOUND,
        MATE,
        MAX_MORE10_MOVES,
        MAX_PLY,
        NO_MOVE,
        NO_SCORE,
        OPEN_ENTRY,
        SAFE_MOVE_WORTH,
        SPOILED_WIN_WORTH,
        UPPER_BOUND,
    )
    from .intrinsics import Key, Move
    from .more10_position import More10Position, generate_more10
    from .table_history import (
        Choice,
        Fight,
        Past,
        choose_descent,
        make_choice,
        must_give_up,
        no_past,
        one_ply_earlier,
        past_with,
        settle_choice,
        step_onto,
    )
    from .table_probe import knot_rank
    from .trail import shorten_trail
    from .transposition import Recollection, recall, remember

# A node: the safe moves, whose result is not proven, and the best of the others. `past` includes the node itself.
Fork = cython.struct(past=Past, safe=Choice[MAX_MORE10_MOVES], count=cython.int, move=Move, score=cython.int)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def leaning(entry: cython.int) -> cython.int:
    """Guess from an entry that the history has spoiled."""
    return 0 if entry == OPEN_ENTRY else SPOILED_WIN_WORTH - entry if entry & 1 else entry - SPOILED_WIN_WORTH


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def clear_fork(fork: cython.pointer[Fork]) -> cython.void:
    fork.count = 0
    fork.move = NO_MOVE
    fork.score = -MATE


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def add_to_fork(fork: cython.pointer[Fork], choice: cython.pointer[Choice], first: Move) -> cython.void:
    """Keep the safe moves in order: `first`, then by what the table leans to."""
    if choice.score != NO_SCORE:
        if choice.score > fork.score:
            fork.score = choice.score
            fork.move = choice.move
        return
    place: cython.int = fork.count
    while place and fork.safe[place - 1].move != first:
        if choice.move != first and leaning(choice.entry) >= leaning(fork.safe[place - 1].entry):
            break
        fork.safe[place] = fork.safe[place - 1]
        place -= 1
    fork.safe[place] = choice[0]
    fork.count += 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def list_choices(
    fight: cython.pointer[Fight], position: cython.pointer[More10Position], first: Move, fork: cython.pointer[Fork]
) -> cython.void:
    moves = cython.declare(Move[MAX_MORE10_MOVES])
    choice = cython.declare(Choice)
    clear_fork(fork)
    index: cython.int
    for index in range(generate_more10(position, moves, ALL_MOVES)):
        make_choice(fight, position, moves[index], cython.address(choice))
        settle_choice(fight, cython.address(choice), fork.past)
        add_to_fork(fork, cython.address(choice), first)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def enter_choice(fight: cython.pointer[Fight], choice: cython.pointer[Choice], past: Past) -> Past:
    """Put a choice on the trail, and return the past that includes it."""
    occurrences: cython.int = step_onto(fight, cython.address(choice.after))
    return past_with(fight, no_past() if choice.captures else past, cython.address(choice.after), occurrences)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def fight_key(position: cython.pointer[More10Position], past: Past) -> Key:
    return position.key ^ past.visits_hash


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def recall_proof(fight: cython.pointer[Fight], choice: cython.pointer[Choice], past: Past) -> cython.void:
    """Give a choice the score that an earlier search has proven for it, if there is one."""
    known = cython.declare(Recollection)
    recall(
        fight.table,
        fight_key(cython.address(choice.after), enter_choice(fight, choice, past)),
        0,
        cython.address(known),
    )
    shorten_trail(cython.address(fight.trail))
    if known.bound and abs(known.score) >= DECIDED:
        choice.score = one_ply_earlier(known.score)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def search_fork(
    fight: cython.pointer[Fight],
    fork: cython.pointer[Fork],
    ply: cython.int,
    depth: cython.int,
    alpha: cython.int,
    beta: cython.int,
) -> cython.void:
    """Raise the fork's score and move by searching its safe moves. A forced move costs no depth."""
    depth -= fork.count > 1 or ply == 0
    index: cython.int
    for index in range(fork.count):
        if fork.score >= beta:
            return
        alpha = max(alpha, fork.score)
        choice: cython.pointer[Choice] = cython.address(fork.safe[index])
        past: Past = enter_choice(fight, choice, fork.past)
        reply: cython.int = fight_on(fight, choice, past, fork.count, ply + 1, depth, -beta, -alpha)
        shorten_trail(cython.address(fight.trail))
        if fight.aborted:
            return
        score: cython.int = one_ply_earlier(reply) if abs(reply) >= DECIDED else -reply
        if score > fork.score:
            fork.score = score
            fork.move = choice.move


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def fight_on(
    fight: cython.pointer[Fight],
    arrival: cython.pointer[Choice],
    past: Past,
    their_safe_moves: cython.int,
    ply: cython.int,
    depth: cython.int,
    alpha: cython.int,
    beta: cython.int,
) -> cython.int:
    if must_give_up(fight):
        return 0
    fight.selective_depth = max(fight.selective_depth, ply)
    key: Key = fight_key(cython.address(arrival.after), past)
    known = cython.declare(Recollection)
    recall(fight.table, key, 0, cython.address(known))
    if known.bound:
        is_outside: cython.bint = known.score >= beta if known.bound == LOWER_BOUND else known.score <= alpha
        if abs(known.score) >= DECIDED or (known.depth >= depth and (known.bound == EXACT or is_outside)):
            return known.score
    fork = cython.declare(Fork)
    fork.past = past
    list_choices(fight, cython.address(arrival.after), known.move, cython.address(fork))
    if fork.score < 0 and fork.count:
        if (depth <= 0 and fork.count > 1) or ply >= MAX_PLY:
            return SAFE_MOVE_WORTH * (fork.count - their_safe_moves) + leaning(arrival.entry)
        search_fork(fight, cython.address(fork), ply, depth, alpha, beta)
    if not fight.aborted:
        bound: cython.int = LOWER_BOUND if fork.score >= beta else UPPER_BOUND if fork.score <= alpha else EXACT
        # A proof is worth keeping: the next move's search must find it again, however short its time.
        worth: cython.int = MAX_PLY if abs(fork.score) >= DECIDED else depth
        remember(fight.table, key, 0, fork.move, fork.score, 0, worth, bound)
    return fork.score


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def follow_line(
    fight: cython.pointer[Fight],
    position: cython.pointer[More10Position],
    past: Past,
    line: cython.pointer[Move],
    room: cython.int,
) -> cython.int:
    """Continue a line from its first move, by the hash table and then down the table, and return its length."""
    choice = cython.declare(Choice)
    fork = cython.declare(Fork)
    known = cython.declare(Recollection)
    here: More10Position = position[0]
    fork.past = past
    descends: cython.bint = False
    length: cython.int = 0
    move: Move = line[0]
    while move != NO_MOVE and length < room:
        line[length] = move
        length += 1
        make_choice(fight, cython.address(here), move, cython.address(choice))
        if not descends:
            # From a settled move on, the line keeps the past that its score was worked out with.
            past = fork.past
            settle_choice(fight, cython.address(choice), past)
            descends = choice.score != NO_SCORE
        past = no_past() if choice.captures else past
        fork.past = enter_choice(fight, cython.address(choice), fork.past)
        here = choice.after
        if choice.score == 1 - MATE or (descends and knot_rank(fight.shelf, cython.address(here)) != OPEN_ENTRY):
            break
        if descends:
            choose_descent(fight, cython.address(here), choice.entry, past, cython.address(choice))
            move = NO_MOVE if choice.score == NO_SCORE else choice.move
        else:
            recall(fight.table, fight_key(cython.address(here), fork.past), 0, cython.address(known))
            list_choices(fight, cython.address(here), known.move, cython.address(fork))
            if fork.score > 0 or not fork.count:
                move = fork.move
            else:
                move = known.move if known.move in (fork.move, fork.safe[0].move) else NO_MOVE
    _: cython.int
    for _ in range(length):
        shorten_trail(cython.address(fight.trail))
    return length
