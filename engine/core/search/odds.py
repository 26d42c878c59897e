"""The odds that a move beats alpha, by which it is pruned or reduced. They are natural logarithms, in 256ths.

The weights come from a logistic regression, which tools/fit_odds.py makes.
"""

from cython import address, int as i32, pointer, void

from henka.engine.core.constants import (
    BAD_CAPTURES,
    CHECKS_AND_PROMOTIONS,
    LIST_QUIET_MOVES,
    NO_MOVE,
    NO_SCORE,
    NO_SQUARE,
    PROMOTES,
)
from henka.engine.core.native import Move, native_inline
from henka.engine.core.nnue.constants import USUAL_VOLATILITY
from henka.engine.core.rules.dispatch import Position, gives_check, material_gain, resets, see_at_least, takes_tile
from henka.engine.core.rules.encoding import destination_of, origin_of
from henka.engine.core.rules.position import captures_enemy

from .history import capture_cell, quiet_history
from .movepick import MovePicker, loses_more_than
from .node import Node
from .parameters import (
    CAPTURE_AFTER_CAPTURE,
    CAPTURE_CHECK,
    CAPTURE_CUT_NODE,
    CAPTURE_ESTIMATE,
    CAPTURE_EVASION,
    CAPTURE_FAILED_LOW,
    CAPTURE_GAIN,
    CAPTURE_HISTORY,
    CAPTURE_LARGE_LOSS,
    CAPTURE_LEAD,
    CAPTURE_ODDS,
    CAPTURE_PROMISE,
    CAPTURE_RANK,
    CAPTURE_RECAPTURE,
    CAPTURE_RESET,
    CAPTURE_SMALL_LOSS,
    CAPTURE_TILE,
    CAPTURE_TT_CAPTURE,
    CAPTURE_TT_MOVE,
    GOOD_CAPTURE_LOSS,
    LARGE_LOSS,
    ODDS_LEAD_FADE,
    ODDS_LEAD_SCALE,
    ODDS_VOLATILITY,
    PRUNING_BASE,
    PRUNING_CUT_NODE,
    PRUNING_PER_LOG_PLY,
    PRUNING_PER_PLY,
    PRUNING_PV_NODE,
    QUIET_AFTER_CAPTURE,
    QUIET_CHECK,
    QUIET_CHECK_LEAD,
    QUIET_CHECK_VOLATILITY,
    QUIET_COUNTERMOVE,
    QUIET_CUT_NODE,
    QUIET_CUTOFFS,
    QUIET_DEEP_CHECK,
    QUIET_DEEP_LOSS,
    QUIET_DROP,
    QUIET_ESTIMATE,
    QUIET_EVASION,
    QUIET_FAILED_LOW,
    QUIET_HISTORY,
    QUIET_KILLER,
    QUIET_LEAD,
    QUIET_LOSS,
    QUIET_LOSS_VOLATILITY,
    QUIET_ODDS,
    QUIET_POLICY,
    QUIET_PROMISE,
    QUIET_PROMOTION,
    QUIET_RANK,
    QUIET_RELATIVE_POLICY,
    QUIET_RESET,
    QUIET_SHALLOW_LEAD,
    QUIET_SHALLOW_POLICY,
    QUIET_SHORT_LIST,
    QUIET_TILE,
    QUIET_TT_CAPTURE,
    QUIET_TT_MOVE,
    QUIET_VOLATILITY,
)
from .scaling import logarithm, scaled, swing_exponent
from .state import Frame


@native_inline
def lead_of(node: pointer[Node], centipawns: i32) -> i32:
    """Squash a lead over alpha: the further ahead or behind, the less another centipawn matters."""
    size: i32 = logarithm(32 + (abs(centipawns) * node.scale >> 13)) - logarithm(32)
    return size if centipawns > 0 else -size


@native_inline
def find_node_odds(frame: pointer[Frame], node: pointer[Node], alpha: i32) -> void:
    """Sum the terms that all of a node's moves share."""
    depth: i32 = max(1, node.depth)
    log_depth: i32 = logarithm(depth)
    node.scale = scaled(ODDS_LEAD_SCALE, -swing_exponent(frame, ODDS_VOLATILITY) - (ODDS_LEAD_FADE * log_depth >> 8))
    node.quiet_odds = QUIET_ODDS + QUIET_CUT_NODE * node.cut_node + QUIET_FAILED_LOW * node.has_failed_low
    node.capture_odds = CAPTURE_ODDS + CAPTURE_CUT_NODE * node.cut_node + CAPTURE_FAILED_LOW * node.has_failed_low
    volatility: i32 = frame.volatility - USUAL_VOLATILITY
    node.quiet_odds += QUIET_VOLATILITY * volatility >> 2
    node.check_odds = QUIET_CHECK + (QUIET_CHECK_VOLATILITY * volatility >> 2) + (QUIET_DEEP_CHECK * log_depth >> 8)
    node.loss_odds = QUIET_LOSS + (QUIET_LOSS_VOLATILITY * volatility >> 2) + (QUIET_DEEP_LOSS * log_depth >> 8)
    if node.ply:
        before: pointer[Frame] = frame - 1
        after_capture: i32 = before.move != NO_MOVE and not before.is_quiet
        node.quiet_odds += (QUIET_PROMISE * before.promise >> 6) + QUIET_AFTER_CAPTURE * after_capture
        node.capture_odds += (CAPTURE_PROMISE * before.promise >> 6) + CAPTURE_AFTER_CAPTURE * after_capture
    if node.tt_move:
        is_capture: i32 = captures_enemy(frame.position, node.tt_move)
        node.quiet_odds += QUIET_TT_CAPTURE if is_capture else QUIET_TT_MOVE
        node.capture_odds += CAPTURE_TT_CAPTURE if is_capture else CAPTURE_TT_MOVE
    if frame.static_eval == NO_SCORE:
        node.quiet_odds += QUIET_EVASION
        node.capture_odds += CAPTURE_EVASION
    else:
        lead: i32 = lead_of(node, frame.static_eval - alpha)
        likely_lead: i32 = lead_of(node, node.estimate - alpha)
        node.quiet_odds += lead * (QUIET_LEAD + QUIET_SHALLOW_LEAD // depth) + likely_lead * QUIET_ESTIMATE >> 6
        node.capture_odds += likely_lead * CAPTURE_ESTIMATE + lead * CAPTURE_LEAD >> 6
        node.check_odds += lead * QUIET_CHECK_LEAD >> 6
    node.least_odds = -PRUNING_BASE - PRUNING_PER_PLY * depth - (PRUNING_PER_LOG_PLY * log_depth >> 6)
    node.least_odds += PRUNING_CUT_NODE * node.cut_node - PRUNING_PV_NODE * node.pv_node


@native_inline
def capture_odds(frame: pointer[Frame], node: pointer[Node], move: Move) -> i32:
    position: pointer[Position] = frame.position
    picker: pointer[MovePicker] = address(frame.picker)
    odds: i32 = logarithm(node.seen) * CAPTURE_RANK
    odds += material_gain(position, move) * CAPTURE_GAIN
    odds += capture_cell(picker.histories.history, position, move)[0] * CAPTURE_HISTORY >> 4
    odds = node.capture_odds + (odds >> 6) + CAPTURE_CHECK * gives_check(position, move)
    odds += CAPTURE_RECAPTURE * (destination_of(move) == destination_of(picker.last))
    odds += CAPTURE_TILE * takes_tile(position, move) + CAPTURE_RESET * resets(position, move)
    if picker.stage == BAD_CAPTURES:
        odds += CAPTURE_SMALL_LOSS if see_at_least(position, move, -LARGE_LOSS) else CAPTURE_LARGE_LOSS
    return odds


@native_inline
def quiet_odds(frame: pointer[Frame], node: pointer[Node], move: Move) -> i32:
    position: pointer[Position] = frame.position
    picker: pointer[MovePicker] = address(frame.picker)
    odds: i32 = logarithm(node.seen) * QUIET_RANK
    odds += quiet_history(address(picker.histories), move) * QUIET_HISTORY >> 4
    if picker.stage <= LIST_QUIET_MOVES:
        odds += 64 * QUIET_KILLER
    else:
        odds += 16 * picker.prior * (QUIET_POLICY + QUIET_SHALLOW_POLICY // max(1, node.depth))
        odds += 16 * (picker.prior - picker.middling) * QUIET_RELATIVE_POLICY
        odds += 64 * QUIET_SHORT_LIST * (picker.quiets == CHECKS_AND_PROMOTIONS)
    odds = node.quiet_odds + (odds >> 6) + node.check_odds * gives_check(position, move)
    odds += QUIET_DROP * (origin_of(move) == NO_SQUARE)
    odds += QUIET_PROMOTION * (move & PROMOTES != 0) + QUIET_TILE * takes_tile(position, move)
    odds += QUIET_CUTOFFS * min(frame[1].cutoffs, 8)
    odds += QUIET_RESET * resets(position, move) + QUIET_COUNTERMOVE * (move == picker.histories.last.countermove)
    # The exchange is the dearest term, so a move that is hopeless anyway is spared it.
    if odds >= node.least_odds and loses_more_than(picker, position, move, GOOD_CAPTURE_LOSS):
        odds += node.loss_odds
    return odds


@native_inline
def move_odds(frame: pointer[Frame], node: pointer[Node], move: Move) -> i32:
    return capture_odds(frame, node, move) if captures_enemy(frame.position, move) else quiet_odds(frame, node, move)
