"""The odds that a move beats alpha, by which it is pruned or reduced. They are natural logarithms, in 256ths.

The weights come from a logistic regression, which docs/architecture.md describes.
"""

from cython import address, cast, declare, int as i32, pointer, short as i16, void

from henka.engine.core.constants import BAD_CAPTURES, CHECKS_AND_PROMOTIONS, LIST_QUIET_MOVES, NO_SCORE, NO_SQUARE
from henka.engine.core.native import Move, log, native, native_inline
from henka.engine.core.rules.dispatch import Position, gives_check, material_gain, resets, see_at_least, takes_tile
from henka.engine.core.rules.encoding import destination_of, origin_of
from henka.engine.core.rules.position import captures_enemy

from .history import capture_cell, quiet_history
from .movepick import MovePicker, loses_more_than
from .node import Node
from .parameters import (
    CAPTURE_BEST,
    CAPTURE_CHECK,
    CAPTURE_CUT_NODE,
    CAPTURE_ESTIMATE,
    CAPTURE_EVASION,
    CAPTURE_FAILED_LOW,
    CAPTURE_GAIN,
    CAPTURE_HISTORY,
    CAPTURE_LARGE_LOSS,
    CAPTURE_ODDS,
    CAPTURE_RANK,
    CAPTURE_RECAPTURE,
    CAPTURE_RESET,
    CAPTURE_SMALL_LOSS,
    CAPTURE_TILE,
    CAPTURE_TT_CAPTURE,
    CAPTURE_TT_MOVE,
    GOOD_CAPTURE_LOSS,
    LARGE_LOSS,
    ODDS_DECISIVE_SCORE,
    PRUNING_BASE,
    PRUNING_CUT_NODE,
    PRUNING_PER_LOG_PLY,
    PRUNING_PER_PLY,
    PRUNING_PV_NODE,
    QUIET_BEST,
    QUIET_CHECK,
    QUIET_CHECK_LEAD,
    QUIET_COUNTERMOVE,
    QUIET_CUT_NODE,
    QUIET_DROP,
    QUIET_ESTIMATE,
    QUIET_EVASION,
    QUIET_FAILED_LOW,
    QUIET_HISTORY,
    QUIET_KILLER,
    QUIET_LEAD,
    QUIET_LOSS,
    QUIET_ODDS,
    QUIET_POLICY,
    QUIET_RANK,
    QUIET_RELATIVE_POLICY,
    QUIET_RESET,
    QUIET_SHALLOW_LEAD,
    QUIET_SHALLOW_POLICY,
    QUIET_SHORT_LIST,
    QUIET_TT_CAPTURE,
    QUIET_TT_MOVE,
)
from .state import Frame

LOGARITHMS = declare(i16[1024])


@native
def prepare_logarithms() -> void:
    """Rounded coarsely, so that no maths library's last digit can change the search."""
    number: i32
    for number in range(1, 1024):
        LOGARITHMS[number] = cast(i32, 256 * log(number))


@native_inline
def logarithm(number: i32) -> i32:
    return LOGARITHMS[min(number, 1023)]


@native_inline
def lead_of(node: pointer[Node], centipawns: i32) -> i32:
    """Squash a lead over alpha: the further ahead or behind, the less another centipawn matters."""
    size: i32 = logarithm(32 + (abs(centipawns) * node.scale >> 13)) - LOGARITHMS[32]
    return size if centipawns > 0 else -size


@native_inline
def find_node_odds(frame: pointer[Frame], node: pointer[Node], alpha: i32) -> void:
    """Sum the terms that all of a node's moves share."""
    depth: i32 = max(1, node.depth)
    node.scale = 1024 * ODDS_DECISIVE_SCORE // (ODDS_DECISIVE_SCORE + abs(alpha))
    node.quiet_odds = QUIET_ODDS + QUIET_CUT_NODE * node.cut_node + QUIET_FAILED_LOW * node.has_failed_low
    node.capture_odds = CAPTURE_ODDS + CAPTURE_CUT_NODE * node.cut_node + CAPTURE_FAILED_LOW * node.has_failed_low
    if node.tt_move:
        is_capture: i32 = captures_enemy(frame.position, node.tt_move)
        node.quiet_odds += QUIET_TT_CAPTURE if is_capture else QUIET_TT_MOVE
        node.capture_odds += CAPTURE_TT_CAPTURE if is_capture else CAPTURE_TT_MOVE
    if frame.static_eval == NO_SCORE:
        node.lead = 0
        node.quiet_odds += QUIET_EVASION
        node.capture_odds += CAPTURE_EVASION
    else:
        node.lead = lead_of(node, frame.static_eval - alpha)
        likely_lead: i32 = lead_of(node, node.estimate - alpha)
        node.quiet_odds += node.lead * (QUIET_LEAD + QUIET_SHALLOW_LEAD // depth) + likely_lead * QUIET_ESTIMATE >> 6
        node.capture_odds += likely_lead * CAPTURE_ESTIMATE >> 6
    node.least_odds = -PRUNING_BASE - PRUNING_PER_PLY * depth - (PRUNING_PER_LOG_PLY * logarithm(depth) >> 6)
    node.least_odds += PRUNING_CUT_NODE * node.cut_node - PRUNING_PV_NODE * node.pv_node


@native_inline
def capture_odds(frame: pointer[Frame], node: pointer[Node], move: Move, shortfall: i32) -> i32:
    position: pointer[Position] = frame.position
    picker: pointer[MovePicker] = address(frame.picker)
    odds: i32 = shortfall * CAPTURE_BEST + logarithm(node.seen) * CAPTURE_RANK
    odds += material_gain(position, move) * CAPTURE_GAIN
    odds += capture_cell(picker.histories.history, position, move)[0] * CAPTURE_HISTORY >> 4
    odds = node.capture_odds + (odds >> 6) + CAPTURE_CHECK * gives_check(position, move)
    odds += CAPTURE_RECAPTURE * (destination_of(move) == destination_of(picker.last))
    odds += CAPTURE_TILE * takes_tile(position, move) + CAPTURE_RESET * resets(position, move)
    if picker.stage == BAD_CAPTURES:
        odds += CAPTURE_SMALL_LOSS if see_at_least(position, move, -LARGE_LOSS) else CAPTURE_LARGE_LOSS
    return odds


@native_inline
def quiet_odds(frame: pointer[Frame], node: pointer[Node], move: Move, shortfall: i32) -> i32:
    position: pointer[Position] = frame.position
    picker: pointer[MovePicker] = address(frame.picker)
    odds: i32 = shortfall * QUIET_BEST + logarithm(node.seen) * QUIET_RANK
    odds += quiet_history(address(picker.histories), move) * QUIET_HISTORY >> 4
    if picker.stage <= LIST_QUIET_MOVES:
        odds += 64 * QUIET_KILLER
    else:
        odds += 16 * picker.prior * (QUIET_POLICY + QUIET_SHALLOW_POLICY // max(1, node.depth))
        odds += 16 * (picker.prior - picker.middling) * QUIET_RELATIVE_POLICY
        odds += 64 * QUIET_SHORT_LIST * (picker.quiets == CHECKS_AND_PROMOTIONS)
    odds += (64 * QUIET_CHECK + node.lead * QUIET_CHECK_LEAD) * gives_check(position, move)
    odds = node.quiet_odds + (odds >> 6) + QUIET_DROP * (origin_of(move) == NO_SQUARE)
    odds += QUIET_RESET * resets(position, move) + QUIET_COUNTERMOVE * (move == picker.histories.last.countermove)
    # The exchange is the dearest term, so a move that is hopeless anyway is spared it.
    if odds >= node.least_odds and loses_more_than(picker, position, move, GOOD_CAPTURE_LOSS):
        odds += QUIET_LOSS
    return odds


@native_inline
def move_odds(frame: pointer[Frame], node: pointer[Node], move: Move, alpha: i32, best: i32) -> i32:
    shortfall: i32 = lead_of(node, best - alpha)
    if captures_enemy(frame.position, move):
        return capture_odds(frame, node, move, shortfall)
    return quiet_odds(frame, node, move, shortfall)
