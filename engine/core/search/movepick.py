"""The move picker: hands out a position's moves best first, and generates each stage only when its turn comes."""

from cython import NULL, address, bint, declare, int as i32, pointer, schar as i8, short as i16, sizeof, struct, void

from henka.engine.core.constants import (
    ALL_QUIETS,
    CHECKS_AND_PROMOTIONS,
    FIRST_KILLER,
    GOOD_CAPTURES,
    LIST_CAPTURES,
    LIST_QUIET_MOVES,
    MAX_MOVES,
    NO_MOVE,
    NO_SQUARE,
    OTHER_QUIET_MOVES,
    POINTED_QUIETS,
    PROMOTES,
    QUIET_MOVES,
    SECOND_KILLER,
    TT_MOVE,
)
from henka.engine.core.native import Move, largest, memset, native, native_inline
from henka.engine.core.rules.dispatch import (
    AttackMaps,
    PolicyContext,
    Position,
    find_attack_maps,
    find_check_squares,
    find_policy_context,
    generate,
    generate_captures,
    generate_checks_and_promotions,
    generate_pointed_moves,
    is_out_of_reach,
    is_pointless,
    is_still_legal,
    lands_on,
    material_gain,
    material_risked,
    policy_of,
    resetting_origin,
    see_at_least,
)
from henka.engine.core.rules.encoding import destination_of, origin_of
from henka.engine.core.rules.position import captures_enemy, in_check

from .history import HistoryTables, capture_cell, quiet_history
from .parameters import (
    CAPTURE_GAIN_WEIGHT,
    CAPTURE_HISTORY_DIVISOR,
    CHECK_BONUS,
    COUNTERMOVE_BONUS,
    DROP_BONUS,
    GOOD_CAPTURE_LOSS,
    POLICY_CENTRE,
    POLICY_WEIGHT,
    PROMOTION_BONUS,
    RECAPTURE_BONUS,
    RESET_BONUS,
    USUAL_BEST_PRIOR,
)

# A rank is a move's score times 4096 plus 4095 less its index, so the largest rank also says where its move is.
MovePicker = struct(
    maps=AttackMaps,  # in check, only once the quiet moves are listed
    histories=HistoryTables,
    policy=pointer[i8],  # or NULL
    last=Move,
    prior=i32,  # how much the policy likes the move in hand
    middling=i32,  # the prior of a middling move
    stage=i32,
    tt_move=Move,
    killers=Move[2],
    captures=i32,
    first_quiet=i32,
    count=i32,
    skip_quiets=bint,
    quiets=i32,  # which to list
    moves=Move[MAX_MOVES],
    ranks=i32[MAX_MOVES],
    priors=i16[MAX_MOVES],
)


@native_inline
def start_picking(picker: pointer[MovePicker], tt_move: Move, skip_quiets: bint) -> void:
    picker.stage = TT_MOVE
    picker.prior = 0
    picker.tt_move = tt_move
    picker.skip_quiets = skip_quiets
    picker.quiets = ALL_QUIETS


@native_inline
def rank_of(score: i32, index: i32) -> i32:
    """Scores are cut off at 250,000 from zero. A rank of 0 or less is out of the running."""
    return (max(-249_999, min(score, 250_000)) + 250_000) * 4096 + 4095 - index


@native_inline
def take_best(picker: pointer[MovePicker], first: i32, end: i32) -> i32:
    """Return the index of the best move in a range and put it out of the running, or return -1."""
    ranks: pointer[i32] = picker.ranks
    best: i32 = largest(ranks + first, end - first)
    if not best:
        return -1
    index: i32 = 4095 - (best & 4095)
    ranks[index] = 0
    return index


@native_inline
def list_captures(picker: pointer[MovePicker], position: pointer[Position]) -> void:
    picker.captures = generate_captures(position, address(picker.maps), picker.moves)
    picker.first_quiet = picker.captures + 7 & ~7
    memset(picker.ranks + picker.captures, 0, 8 * sizeof(i32))
    index: i32
    for index in range(picker.captures):
        move: Move = picker.moves[index]
        score: i32 = CAPTURE_GAIN_WEIGHT * material_gain(position, move) - material_risked(position, move)
        score += capture_cell(picker.histories.history, position, move)[0] // CAPTURE_HISTORY_DIVISOR
        score += RECAPTURE_BONUS * (destination_of(move) == destination_of(picker.last))
        picker.ranks[index] = rank_of(score, index)


@native_inline
def rank_quiet_moves(picker: pointer[MovePicker], position: pointer[Position]) -> i32:
    """Turn the histories in `ranks` into ranks, and return the best prior. This loop becomes vector steps."""
    countermove: Move = picker.histories.last.countermove
    resetting: i32 = resetting_origin(position)
    best: i32 = USUAL_BEST_PRIOR if picker.quiets == CHECKS_AND_PROMOTIONS else -512
    group: i32
    index: i32
    for group in range(picker.first_quiet, picker.count, 8):
        for index in range(group, group + 8):
            move: Move = picker.moves[index]
            best = max(best, picker.priors[index])
            score: i32 = picker.ranks[index] + POLICY_WEIGHT * picker.priors[index]
            score += PROMOTION_BONUS * (move & PROMOTES != 0) + COUNTERMOVE_BONUS * (move == countermove)
            score += DROP_BONUS * (origin_of(move) == NO_SQUARE) + RESET_BONUS * (origin_of(move) == resetting)
            picker.ranks[index] = rank_of(score, index)
    memset(picker.ranks + picker.count, 0, 8 * sizeof(i32))
    return best


@native
def list_quiet_moves(picker: pointer[MovePicker], position: pointer[Position]) -> void:
    histories: HistoryTables = picker.histories
    policy: pointer[i8] = picker.policy
    context = declare(PolicyContext)
    find_check_squares(position, context.checks)
    first: i32 = picker.first_quiet
    count: i32 = 0
    if picker.quiets == CHECKS_AND_PROMOTIONS:
        count = generate_checks_and_promotions(position, picker.moves + first, context.checks)
    elif picker.quiets == ALL_QUIETS:
        count = generate(position, picker.moves + first, QUIET_MOVES)
    has_policy: bint = policy != NULL and (picker.quiets == POINTED_QUIETS or count > in_check(position))
    if has_policy and in_check(position):
        find_attack_maps(position, address(picker.maps))
    has_policy = has_policy and find_policy_context(position, address(picker.maps), address(context), picker.last)
    if picker.quiets == POINTED_QUIETS:
        count = generate_pointed_moves(position, address(context), picker.moves + first, histories.last.countermove)
    picker.count = first + count
    # The histories are seldom in the cache. In a short loop of their own, their loads overlap.
    index: i32
    for index in range(first, first + count):
        move: Move = picker.moves[index]
        picker.ranks[index] = quiet_history(address(histories), move) + CHECK_BONUS * lands_on(context.checks, move)
    for index in range(first, first + count):
        prior: i32 = policy_of(policy, address(context), picker.moves[index]) if has_policy else 0
        picker.priors[index] = max(-512, min(prior, 512))
    for index in range(first + count, first + count + 8):
        picker.priors[index] = -512
        picker.ranks[index] = 0
    best: i32 = rank_quiet_moves(picker, position)
    picker.middling = best - POLICY_CENTRE if has_policy else 0


@native_inline
def next_good_capture(picker: pointer[MovePicker], position: pointer[Position]) -> Move:
    while True:
        index: i32 = take_best(picker, 0, picker.captures)
        if index < 0:
            return NO_MOVE
        move: Move = picker.moves[index]
        if move != picker.tt_move:
            if not loses_more_than(picker, position, move, GOOD_CAPTURE_LOSS) and not is_pointless(position, move):
                return move
            picker.ranks[index] = -rank_of(material_gain(position, move), index)


@native_inline
def next_listed(picker: pointer[MovePicker], first: i32, end: i32, tried: Move, also_tried: Move) -> Move:
    while True:
        index: i32 = take_best(picker, first, end)
        if index < 0:
            return NO_MOVE
        move: Move = picker.moves[index]
        if move != picker.tt_move and move != tried and move != also_tried:
            picker.prior = picker.priors[index] if index >= picker.captures else 0
            return move


@native_inline
def loses_more_than(picker: pointer[MovePicker], position: pointer[Position], move: Move, loss: i32) -> bint:
    """`loss` is not negative."""
    is_safe: bint = not in_check(position) and is_out_of_reach(position, address(picker.maps), move)
    return not is_safe and not see_at_least(position, move, -loss)


@native
def next_move(picker: pointer[MovePicker], position: pointer[Position]) -> Move:
    """Return each legal move once, then NO_MOVE. The killers differ, and do not change while picking."""
    move: Move
    if picker.stage == TT_MOVE:
        picker.stage += 1
        if picker.tt_move and is_still_legal(position, picker.tt_move):
            return picker.tt_move
    if picker.stage == LIST_CAPTURES:
        picker.stage += 1
        list_captures(picker, position)
    if picker.stage == GOOD_CAPTURES:
        move = next_good_capture(picker, position)
        if move:
            return move
        picker.stage += 1
    while picker.stage <= SECOND_KILLER:
        move = picker.killers[picker.stage - FIRST_KILLER]
        picker.stage += 1
        if picker.skip_quiets or not move or move == picker.tt_move:
            continue
        if not captures_enemy(position, move) and is_still_legal(position, move):
            return move
    if picker.stage == LIST_QUIET_MOVES:
        picker.stage += 1
        if not picker.skip_quiets:
            list_quiet_moves(picker, position)
    if picker.stage == OTHER_QUIET_MOVES:
        if not picker.skip_quiets:
            move = next_listed(picker, picker.first_quiet, picker.count, picker.killers[0], picker.killers[1])
            if move:
                return move
        picker.stage += 1
        index: i32
        for index in range(picker.captures):
            picker.ranks[index] = -picker.ranks[index]
    return next_listed(picker, 0, picker.captures, NO_MOVE, NO_MOVE)
