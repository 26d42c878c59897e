"""The move picker: hands out a position's moves best first, and generates each stage only when its turn comes."""

from cython import NULL, address, bint, declare, int as i32, pointer, schar as i8, short as i16, struct, void

from henka.engine.core.constants import (
    FIRST_KILLER,
    GOOD_CAPTURES,
    LIST_CAPTURES,
    LIST_QUIET_MOVES,
    MAX_MOVES,
    NO_MOVE,
    NO_SQUARE,
    OTHER_QUIET_MOVES,
    PROMOTES,
    QUIET_MOVES,
    SECOND_KILLER,
    TT_MOVE,
)
from henka.engine.core.native import Move, native, native_inline
from henka.engine.core.rules.dispatch import (
    AttackMaps,
    Position,
    Scene,
    find_attack_maps,
    find_check_squares,
    generate,
    generate_captures,
    generate_checks_and_promotions,
    is_out_of_reach,
    is_pointless,
    is_still_legal,
    lands_on,
    material_gain,
    material_risked,
    policy_of,
    resetting_origin,
    see_at_least,
    survey,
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
    is_safe=bint,  # the move in hand is known to lose nothing
    middling=i32,  # the prior of a middling move
    stage=i32,
    tt_move=Move,
    killers=Move[2],
    captures=i32,
    count=i32,
    skip_quiets=bint,
    only_checks_and_promotions=bint,  # of the quiet moves
    moves=Move[MAX_MOVES],
    ranks=i32[MAX_MOVES],
    priors=i16[MAX_MOVES],  # doubled, plus one for a safe move
)


@native_inline
def start_picking(picker: pointer[MovePicker], tt_move: Move, skip_quiets: bint) -> void:
    picker.stage = TT_MOVE
    picker.prior = 0
    picker.is_safe = False
    picker.tt_move = tt_move
    picker.skip_quiets = skip_quiets
    picker.only_checks_and_promotions = False


@native_inline
def rank_of(score: i32, index: i32) -> i32:
    """Scores are cut off at 250,000 from zero. A rank of 0 or less is out of the running."""
    return (max(-249_999, min(score, 250_000)) + 250_000) * 4096 + 4095 - index


@native_inline
def take_best(picker: pointer[MovePicker], first: i32, end: i32) -> i32:
    """Return the index of the best move in a range and put it out of the running, or return -1."""
    ranks: pointer[i32] = picker.ranks
    best: i32 = 0
    index: i32
    for index in range(first, end):
        best = max(best, ranks[index])
    if not best:
        return -1
    index = 4095 - (best & 4095)
    ranks[index] = 0
    return index


@native_inline
def list_captures(picker: pointer[MovePicker], position: pointer[Position]) -> void:
    picker.captures = generate_captures(position, address(picker.maps), picker.moves)
    index: i32
    for index in range(picker.captures):
        move: Move = picker.moves[index]
        score: i32 = CAPTURE_GAIN_WEIGHT * material_gain(position, move) - material_risked(position, move)
        score += capture_cell(picker.histories.history, position, move)[0] // CAPTURE_HISTORY_DIVISOR
        score += RECAPTURE_BONUS * (destination_of(move) == destination_of(picker.last))
        picker.ranks[index] = rank_of(score, index)


@native
def list_quiet_moves(picker: pointer[MovePicker], position: pointer[Position]) -> void:
    histories: HistoryTables = picker.histories
    policy: pointer[i8] = picker.policy
    scene = declare(Scene)
    find_check_squares(position, scene.checks)
    first: i32 = picker.captures
    if picker.only_checks_and_promotions:
        count: i32 = generate_checks_and_promotions(position, picker.moves + first, scene.checks)
    else:
        count = generate(position, picker.moves + first, QUIET_MOVES)
    picker.count = first + count
    has_policy: bint = policy != NULL and count > in_check(position)
    if has_policy and in_check(position):
        find_attack_maps(position, address(picker.maps))
    has_policy = has_policy and survey(position, address(picker.maps), address(scene), picker.last)
    countermove: Move = histories.last.countermove
    resetting: i32 = resetting_origin(position)
    best: i32 = USUAL_BEST_PRIOR if picker.only_checks_and_promotions else -512
    index: i32
    for index in range(first, first + count):
        move: Move = picker.moves[index]
        prior: i32 = max(-512, min(policy_of(policy, address(scene), move), 512)) if has_policy else 0
        best = max(best, prior)
        picker.priors[index] = 2 * prior + is_out_of_reach(address(scene), move) if has_policy else 0
        score: i32 = quiet_history(address(histories), move) + PROMOTION_BONUS * (move & PROMOTES != 0)
        score += POLICY_WEIGHT * prior + CHECK_BONUS * lands_on(scene.checks, move)
        score += DROP_BONUS * (origin_of(move) == NO_SQUARE) + RESET_BONUS * (origin_of(move) == resetting)
        picker.ranks[index] = rank_of(score + COUNTERMOVE_BONUS * (move == countermove), index)
    picker.middling = best - POLICY_CENTRE if has_policy else 0


@native_inline
def next_good_capture(picker: pointer[MovePicker], position: pointer[Position]) -> Move:
    while True:
        index: i32 = take_best(picker, 0, picker.captures)
        if index < 0:
            return NO_MOVE
        move: Move = picker.moves[index]
        if move != picker.tt_move:
            if see_at_least(position, move, -GOOD_CAPTURE_LOSS) and not is_pointless(position, move):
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
            picker.prior = picker.priors[index] >> 1 if index >= picker.captures else 0
            picker.is_safe = index >= picker.captures and picker.priors[index] & 1
            return move


@native_inline
def loses_more_than(picker: pointer[MovePicker], position: pointer[Position], move: Move, loss: i32) -> bint:
    """`move` is the one in hand, and `loss` is not negative."""
    return not picker.is_safe and not see_at_least(position, move, -loss)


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
            move = next_listed(picker, picker.captures, picker.count, picker.killers[0], picker.killers[1])
            if move:
                return move
        picker.stage += 1
        index: i32
        for index in range(picker.captures):
            picker.ranks[index] = -picker.ranks[index]
    return next_listed(picker, 0, picker.captures, NO_MOVE, NO_MOVE)
