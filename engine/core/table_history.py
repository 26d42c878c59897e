"""Checks what the table says against the history of a game.

The winner lowers the entry with every move, so its line never repeats itself. Only the past can spoil it: a position
that has stood twice, or a knot whose strategies counted on finding it untouched.
"""

# A Past is passed by value, and mypy cannot see into it.
# mypy: disable-error-code="attr-defined"

import cython

if not cython.compiled:
    from .constants import (
        ALL_MOVES,
        EXACT,
        MATE,
        MAX_MORE10_MOVES,
        NO_MOVE,
        NO_SCORE,
        OPEN_ENTRY,
        REPETITION_RANK,
        REPETITION_WIN,
        UNREADABLE_ENTRY,
    )
    from .encoding import destination_of, scramble
    from .intrinsics import Key, Move, int64_t
    from .more10_position import More10Position, generate_more10, play_more10
    from .position import Position
    from .signals import Alarm, is_ringing
    from .table_captures import entry_before_capture
    from .table_probe import Shelf, knot_rank, probe_table
    from .trail import Trail, extend_trail, last_step, shorten_trail
    from .transposition import Recollection, Table, recall, remember

# The positions since the last capture. Each hash is a sum over positions, so their order does not matter.
Past = cython.struct(
    visits_hash=Key,
    dead_ends_hash=Key,  # of those that have stood twice
    lowest_spoiled=cython.int,  # every smaller entry holds
)
Fight = cython.struct(
    shelf=cython.pointer[Shelf],
    table=cython.pointer[Table],
    alarm=cython.pointer[Alarm],
    trail=Trail,
    stepping_stone=Position,
    nodes=int64_t,
    node_limit=int64_t,
    selective_depth=cython.int,
    aborted=cython.bint,
    met_damage=cython.bint,
)
# A move and what it leads to. Its score is NO_SCORE unless it is proven.
Choice = cython.struct(after=More10Position, move=Move, entry=cython.int, score=cython.int, captures=cython.bint)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def no_past() -> Past:
    past = cython.declare(Past)
    # Not zero, so that no key equals that of the ordinary search, which shares the hash table.
    past.visits_hash = scramble(1)
    past.dead_ends_hash = scramble(2)
    past.lowest_spoiled = OPEN_ENTRY
    return past


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_entry(fight: cython.pointer[Fight], position: cython.pointer[More10Position]) -> cython.int:
    entry: cython.int = probe_table(fight.shelf, position)
    if entry == UNREADABLE_ENTRY:
        fight.aborted = True
        fight.met_damage = True
        return OPEN_ENTRY
    return entry


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def step_onto(fight: cython.pointer[Fight], position: cython.pointer[More10Position]) -> cython.int:
    """Extend the trail, and return how often the position has now stood."""
    fight.stepping_stone.of.more10 = position[0]
    extend_trail(cython.address(fight.trail), cython.address(fight.stepping_stone))
    return last_step(cython.address(fight.trail)).occurrences


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def past_with(
    fight: cython.pointer[Fight], past: Past, position: cython.pointer[More10Position], occurrences: cython.int
) -> Past:
    past.visits_hash += scramble(position.key)
    past.lowest_spoiled = min(past.lowest_spoiled, knot_rank(fight.shelf, position))
    if occurrences == 2:
        past.dead_ends_hash += scramble(~position.key)
        past.lowest_spoiled = min(past.lowest_spoiled, read_entry(fight, position))
    return past


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def must_give_up(fight: cython.pointer[Fight]) -> cython.bint:
    """Count a node, unless a limit forbids it."""
    fight.aborted = fight.aborted or fight.nodes >= fight.node_limit or is_ringing(fight.alarm)
    fight.nodes += not fight.aborted
    return fight.aborted


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def score_of_entry(entry: cython.int) -> cython.int:
    size: cython.int = (MATE if entry < REPETITION_RANK else REPETITION_WIN) - entry
    return size if entry & 1 else -size


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def one_ply_earlier(proven: cython.int) -> cython.int:
    return 1 - proven if proven > 0 else -1 - proven


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def make_choice(
    fight: cython.pointer[Fight], position: cython.pointer[More10Position], move: Move, choice: cython.pointer[Choice]
) -> cython.void:
    """Fill in a choice. It gets a score if it loses by repetition, or leaves the past behind by a capture."""
    play_more10(cython.address(choice.after), position, move)
    choice.move = move
    choice.entry = read_entry(fight, cython.address(choice.after))
    choice.captures = position.board[destination_of(move)] != 0
    choice.score = NO_SCORE
    if not choice.captures:
        if step_onto(fight, cython.address(choice.after)) >= 3:
            choice.score = 1 - MATE
        shorten_trail(cython.address(fight.trail))
    elif choice.entry != OPEN_ENTRY:
        choice.score = score_of_entry(entry_before_capture(choice.entry))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def settle_choice(fight: cython.pointer[Fight], choice: cython.pointer[Choice], past: Past) -> cython.void:
    if choice.score == NO_SCORE and choice.entry != OPEN_ENTRY:
        reply: cython.int = checked_score(fight, cython.address(choice.after), choice.entry, past)
        choice.score = NO_SCORE if reply == NO_SCORE else one_ply_earlier(reply)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def checked_score(
    fight: cython.pointer[Fight], position: cython.pointer[More10Position], entry: cython.int, past: Past
) -> cython.int:
    """Return the score of a decided position if the winner can still lower the entry to the end, else NO_SCORE."""
    if entry < past.lowest_spoiled:
        return score_of_entry(entry)
    if knot_rank(fight.shelf, position) != OPEN_ENTRY:
        return NO_SCORE
    key: Key = position.key ^ past.dead_ends_hash ^ scramble(past.lowest_spoiled + 3)
    known = cython.declare(Recollection)
    recall(fight.table, key, 0, cython.address(known))
    if known.bound:
        return known.score
    if must_give_up(fight):
        return NO_SCORE
    best = cython.declare(Choice)
    choose_descent(fight, position, entry, past, cython.address(best))
    if fight.aborted:
        return NO_SCORE
    remember(fight.table, key, 0, NO_MOVE, best.score, 0, 0, EXACT)
    return best.score


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def choose_descent(
    fight: cython.pointer[Fight],
    position: cython.pointer[More10Position],
    entry: cython.int,
    past: Past,
    best: cython.pointer[Choice],
) -> cython.void:
    """Find the best move that lowers a decided position's entry. Its score is NO_SCORE if the result may not hold."""
    moves = cython.declare(Move[MAX_MORE10_MOVES])
    choice = cython.declare(Choice)
    wins: cython.bint = entry & 1
    best.move = NO_MOVE
    best.score = -MATE
    index: cython.int
    for index in range(generate_more10(position, moves, ALL_MOVES)):
        make_choice(fight, position, moves[index], cython.address(choice))
        if choice.entry < entry and choice.entry & 1 != wins:
            settle_choice(fight, cython.address(choice), past)
        if choice.score == NO_SCORE and not wins:
            best.score = NO_SCORE
            return
        if best.score < choice.score != NO_SCORE:
            best[0] = choice
        if wins and best.score >= score_of_entry(entry):
            return
    if wins and best.score < 0:
        best.score = NO_SCORE
