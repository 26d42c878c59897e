"""The guide: how good it is to move to each of the unproven positions near the root, given what the game has used up.

A position is good to move to if the opponent's moves from it are poor and few. So its weight is the inverse of the sum
of their weights, each halved if its position has stood once, and dropped if twice. Without cycles, that is retrograde
analysis. With them, repeated passes settle on weights that sense a shortage of replies far beyond the search's depth.
"""

from cython import (
    address,
    bint,
    declare,
    float as f32,
    int as i32,
    pointer,
    schar as i8,
    sizeof,
    struct,
    ushort as u16,
    void,
)

from henka.engine.core.constants import ALL_MOVES
from henka.engine.core.native import Key, Move, memset, native, native_class, native_inline
from henka.engine.core.rules.encoding import destination_of, scramble
from henka.engine.games.more10.core.constants import MAX_MORE10_MOVES
from henka.engine.games.more10.core.position import More10Position, generate_more10, play_more10

from .constants import (
    GUIDE_MOVES,
    GUIDE_POSITIONS,
    GUIDE_SLOTS,
    LEAST_WEIGHT,
    OPEN_ENTRY,
    PASSES_AFTER_GROWTH,
    PASSES_WITHOUT_GROWTH,
    REPETITION_RANK,
    UNKNOWN_WEIGHT,
)
from .history import Choice, TablebaseSearchState, must_give_up, read_entry
from .probe import knot_rank

Spot = struct(
    position=More10Position,
    lowest_spoiled=i32,  # on the way that first reached it
)
# Positions are numbered breadth first, and the first `expanded` have their moves listed too, the heaviest first.
Guide = struct(
    count=i32,
    expanded=i32,
    game_length=i32,  # at the last search
    game_hash=Key,
    stamp=i32,  # tells the guesses made with these weights from older ones
    slots=u16[GUIDE_SLOTS],  # a position's number plus one
    spots=Spot[GUIDE_POSITIONS],
    weights=f32[GUIDE_POSITIONS],
    proven=f32[GUIDE_POSITIONS],  # the summed weights of the moves that win by entries that hold
    visits_left=i8[GUIDE_POSITIONS],
    first_moves=i32[GUIDE_POSITIONS + 1],
    moves=u16[GUIDE_MOVES],
)


@native_class
class TablebaseGuide:
    """Serves the searches of one game, one at a time. Listing a knot anew would take most of a short search."""

    guide = declare(Guide)


@native_inline
def weight_of_entry(entry: i32) -> f32:
    """Guess from the tablebase alone. The nearer the end, the less likely is the history to have spoiled it."""
    if entry == OPEN_ENTRY:
        return UNKNOWN_WEIGHT
    certainty: f32 = 1000 - 3 * entry
    return 1 / certainty if entry & 1 else certainty


@native_inline
def slot_for(guide: pointer[Guide], key: Key) -> pointer[u16]:
    slot: i32 = key % GUIDE_SLOTS
    while guide.slots[slot] and guide.spots[guide.slots[slot] - 1].position.key != key:
        slot = (slot + 1) % GUIDE_SLOTS
    return guide.slots + slot


@native_inline
def number_in_guide(guide: pointer[Guide], key: Key) -> i32:
    """Return -1 for a position that is not listed."""
    return slot_for(guide, key)[0] - 1


@native
def add_to_guide(
    state: pointer[TablebaseSearchState],
    guide: pointer[Guide],
    position: pointer[More10Position],
    entry: i32,
    lowest_spoiled: i32,
) -> i32:
    """Return the position's number, which is a new one unless it is listed. The caller has made sure of the room."""
    slot: pointer[u16] = slot_for(guide, position.key)
    if not slot[0]:
        spot: pointer[Spot] = guide.spots + guide.count
        spot.position = position[0]
        spot.lowest_spoiled = min(lowest_spoiled, knot_rank(state.tablebases, position))
        guide.weights[guide.count] = weight_of_entry(entry)
        guide.count += 1
        slot[0] = guide.count
    return slot[0] - 1


@native_inline
def has_room(guide: pointer[Guide]) -> bint:
    return (
        guide.count + MAX_MORE10_MOVES <= GUIDE_POSITIONS
        and guide.first_moves[guide.expanded] + MAX_MORE10_MOVES <= GUIDE_MOVES
    )


@native_inline
def hash_of_game(state: pointer[TablebaseSearchState], length: i32) -> Key:
    total: Key = 0
    index: i32
    for index in range(min(length, state.keys.length)):
        total = scramble(total + state.keys.entries[index].key)
    return total


@native
def root_guide_at(
    state: pointer[TablebaseSearchState], guide: pointer[Guide], root: pointer[More10Position], lowest_spoiled: i32
) -> void:
    """Keep what is listed if the game has only gone on within it, has spoiled no more, and it can still grow."""
    goes_on: bint = hash_of_game(state, guide.game_length) == guide.game_hash
    guide.game_length = state.keys.length
    guide.game_hash = hash_of_game(state, state.keys.length)
    is_within: bint = 0 <= number_in_guide(guide, root.key) < guide.expanded
    if goes_on and is_within and guide.spots[0].lowest_spoiled == lowest_spoiled and has_room(guide):
        return
    guide.count = guide.expanded = 0
    memset(guide.slots, 0, sizeof(guide.slots))
    add_to_guide(state, guide, root, read_entry(state, root), lowest_spoiled)


@native
def expand_next_spot(state: pointer[TablebaseSearchState], guide: pointer[Guide]) -> void:
    spot: pointer[Spot] = guide.spots + guide.expanded
    moves = declare(Move[MAX_MORE10_MOVES])
    after = declare(More10Position)
    end: i32 = guide.first_moves[guide.expanded]
    guide.proven[guide.expanded] = 0
    index: i32
    for index in range(generate_more10(address(spot.position), moves, ALL_MOVES)):
        play_more10(address(after), address(spot.position), moves[index])
        entry: i32 = read_entry(state, address(after))
        captures: bint = spot.position.board[destination_of(moves[index])] != 0
        lowest_spoiled: i32 = OPEN_ENTRY if captures else spot.lowest_spoiled
        if entry >= max(lowest_spoiled, REPETITION_RANK):
            guide.moves[end] = add_to_guide(state, guide, address(after), entry, lowest_spoiled)
            end += 1
        elif not entry & 1:
            guide.proven[guide.expanded] += weight_of_entry(entry)
    guide.expanded += 1
    guide.first_moves[guide.expanded] = end


@native
def count_visits_left(state: pointer[TablebaseSearchState], guide: pointer[Guide]) -> void:
    memset(guide.visits_left, 2, guide.count)
    index: i32
    for index in range(state.keys.length):
        number: i32 = number_in_guide(guide, state.keys.entries[index].key)
        if number >= 0:
            guide.visits_left[number] = max(0, 2 - state.keys.entries[index].occurrences)


@native_inline
def weight_of_moves(guide: pointer[Guide], number: i32) -> f32:
    total: f32 = 0
    index: i32
    for index in range(guide.first_moves[number], guide.first_moves[number + 1]):
        total += guide.visits_left[guide.moves[index]] * guide.weights[guide.moves[index]]
    return total / 2


@native
def settle_weights(guide: pointer[Guide]) -> void:
    """Make one pass, from the far positions to the near."""
    least: f32 = LEAST_WEIGHT
    number: i32
    for number in range(guide.expanded - 1, -1, -1):
        guide.weights[number] = 1 / (weight_of_moves(guide, number) + guide.proven[number] + least) + least


@native
def sort_guide_moves(guide: pointer[Guide]) -> void:
    number: i32
    index: i32
    for number in range(guide.expanded):
        first: i32 = guide.first_moves[number]
        for index in range(first + 1, guide.first_moves[number + 1]):
            after: i32 = guide.moves[index]
            place: i32 = index
            while place > first and guide.weights[guide.moves[place - 1]] < guide.weights[after]:
                guide.moves[place] = guide.moves[place - 1]
                place -= 1
            guide.moves[place] = after


@native
def grow_guide(state: pointer[TablebaseSearchState], guide: pointer[Guide], growth: i32) -> void:
    """Each position expanded counts as a node, and so does each pass."""
    before: i32 = guide.expanded
    while guide.expanded < min(before + growth, guide.count) and has_room(guide) and not must_give_up(state):
        expand_next_spot(state, guide)
    count_visits_left(state, guide)
    guide.stamp = guide.stamp % 32_767 + 1
    _: i32
    for _ in range(PASSES_AFTER_GROWTH if guide.expanded > before else PASSES_WITHOUT_GROWTH):
        if must_give_up(state):
            return
        settle_weights(guide)
    sort_guide_moves(guide)


@native_inline
def weigh_choice(guide: pointer[Guide], choice: pointer[Choice]) -> void:
    choice.number = number_in_guide(guide, choice.after.key)
    choice.weight = guide.weights[choice.number] if choice.number >= 0 else weight_of_entry(choice.entry)
    choice.weight /= choice.occurrences
