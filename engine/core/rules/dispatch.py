"""The one module that tells the games apart. Perft, the record of a game and the search reach a game only through it.

Every test is positive, so a game that a function does not name gets the neutral answer at its end. What is imported
under its own name is passed on: the types, sizes and policy of the games that have a network.
"""

from cython import address, bint, cfunc, int as i32, pointer, sizeof, struct, union, ushort as u16, void

from henka.engine.core.constants import (
    ALL_MOVES,
    BARIO,
    CAPTURES,
    DEFINES,
    DRAWN,
    MORE10,
    NO_MOVE,
    ONGOING,
    QUIET_MOVES,
    SHOGI,
    SQUARES,
    WON,
)
from henka.engine.core.native import Bitboard, Key, Move, lowest_square, memset, native, native_inline
from henka.engine.core.native.memory import require
from henka.engine.core.nnue.inputs import FeatureList
from henka.engine.games.bario.core.evaluation import evaluate_bario
from henka.engine.games.bario.core.progress import has_bario_progressed
from henka.engine.games.more10.core.constants import MORE10_SQUARES
from henka.engine.games.more10.core.evaluation import evaluate_more10, more10_value
from henka.engine.games.more10.core.position import (
    More10Position,
    generate_more10,
    is_still_legal_more10,
    load_more10,
    more10_attackers,
    more10_material_verdict,
    play_more10,
    prepare_more10,
)
from henka.engine.games.shogi.core.attack_maps import (
    AttackMaps as AttackMaps,
    find_shogi_attack_maps,
    is_out_of_shogi_reach,
)
from henka.engine.games.shogi.core.bitboard import SQUARE_BITS, prepare_bitboards
from henka.engine.games.shogi.core.captures import generate_shogi_captures
from henka.engine.games.shogi.core.checks import generate_quiet_checks_and_promotions, lands_on as lands_on
from henka.engine.games.shogi.core.constants import (
    FEATURES as FEATURES,
    FEATURES_PER_MOVE as FEATURES_PER_MOVE,
    POLICY_FEATURES as POLICY_FEATURES,
)
from henka.engine.games.shogi.core.correction_keys import find_shogi_correction_keys
from henka.engine.games.shogi.core.endings import judge_shogi_cycle, may_declare_shogi
from henka.engine.games.shogi.core.evaluation import evaluate_shogi, prepare_shogi_evaluation
from henka.engine.games.shogi.core.feature_changes import (
    can_follow_shogi_move,
    list_shogi_differences,
    list_shogi_move_changes,
)
from henka.engine.games.shogi.core.features import list_shogi_features, prepare_features, shogi_output_bucket
from henka.engine.games.shogi.core.legality import (
    checks_directly,
    find_shogi_check_squares,
    is_still_legal_shogi,
    lone_blank,
    removes_last_blank,
)
from henka.engine.games.shogi.core.loading import load_shogi
from henka.engine.games.shogi.core.mate_in_one import mate_in_one
from henka.engine.games.shogi.core.movegen import generate_onto, generate_shogi, prepare_move_writer
from henka.engine.games.shogi.core.packing import (
    PackedPosition as PackedPosition,
    pack_shogi,
    unpack_shogi,
    unpack_shogi_move,
)
from henka.engine.games.shogi.core.per_node_features import list_shogi_per_node_features
from henka.engine.games.shogi.core.pointed_moves import generate_pointed_shogi_moves
from henka.engine.games.shogi.core.policy import (
    first_feature as first_feature,
    list_move_features as list_move_features,
    policy_of as policy_of,
)
from henka.engine.games.shogi.core.policy_context import (
    PolicyContext as PolicyContext,
    find_shogi_policy_context,
    prepare_policy_tables,
)
from henka.engine.games.shogi.core.position import (
    ShogiPosition,
    attackers_of,
    likely_shogi_key,
    occupied_squares,
    pass_turn,
    play_shogi,
    prepare_piece_sets,
    prepare_reverse_attacks,
)
from henka.engine.games.shogi.core.see import capture_swing, declines_promotion, shogi_gain, shogi_see_at_least

from .encoding import Tally, destination_of, includes, landing_piece
from .key_history import KeyHistory
from .position import captures_enemy

Layout = union(shogi=ShogiPosition, more10=More10Position)
Position = struct(of=Layout, game=i32)


@native_inline
def is_shogi(position: pointer[Position]) -> bint:
    """Bario Shogi shares shogi's position type."""
    return position.game in (SHOGI, BARIO)


@native_inline
def is_bario(position: pointer[Position]) -> bint:
    return position.game == BARIO


@native_inline
def is_more10(position: pointer[Position]) -> bint:
    return position.game == MORE10


@native_inline
def as_shogi(position: pointer[Position]) -> pointer[ShogiPosition]:
    return address(position.of.shogi)


@native_inline
def as_more10(position: pointer[Position]) -> pointer[More10Position]:
    return address(position.of.more10)


# What every game supplies.


@native
def prepare_games() -> void:
    prepare_bitboards()
    prepare_piece_sets()
    prepare_reverse_attacks()
    prepare_move_writer()
    prepare_shogi_evaluation()
    prepare_policy_tables()
    prepare_features()
    prepare_more10()


@cfunc
def load_position(position: pointer[Position], game: i32, board: bytes, side: i32, hands: bytes, piles: bytes) -> bint:
    """The text layer names faults for users. A game's loader checks whatever memory safety depends on."""
    require(0 <= side <= 1, "unknown side")
    memset(position, 0, sizeof(Position))
    position.game = game
    if is_shogi(position):
        return load_shogi(as_shogi(position), is_bario(position), board, side, hands, piles)
    if is_more10(position):
        return load_more10(as_more10(position), board, side)
    raise ValueError("unknown game")


@native_inline
def square_count(position: pointer[Position]) -> i32:
    if is_shogi(position):
        return SQUARES
    if is_more10(position):
        return MORE10_SQUARES
    return 0


@native_inline
def key_of(position: pointer[Position]) -> Key:
    if is_shogi(position):
        return position.of.shogi.board_key ^ position.of.shogi.hands_key
    if is_more10(position):
        return position.of.more10.key
    return 0


@native_inline
def side_to_move(position: pointer[Position]) -> i32:
    if is_shogi(position):
        return position.of.shogi.side
    if is_more10(position):
        return position.of.more10.side
    return 0


@native_inline
def piece_on(position: pointer[Position], square: i32) -> i32:
    if is_shogi(position):
        return position.of.shogi.board[square]
    if is_more10(position):
        return position.of.more10.board[square]
    return 0


@native_inline
def generate(position: pointer[Position], moves: pointer[Move], wanted: i32) -> i32:
    """Write the legal moves of the `wanted` sort and return their number. A side that has none has lost."""
    if is_shogi(position):
        return generate_shogi(as_shogi(position), moves, wanted)
    if is_more10(position):
        return generate_more10(as_more10(position), moves, wanted)
    return 0


@native_inline
def is_still_legal(position: pointer[Position], move: Move) -> bint:
    """Tell whether a move that was legal in some position of the game is legal in this one."""
    if is_shogi(position):
        return is_still_legal_shogi(as_shogi(position), move)
    if is_more10(position):
        return is_still_legal_more10(as_more10(position), move)
    return False


@native_inline
def play(after: pointer[Position], before: pointer[Position], move: Move) -> void:
    after.game = before.game
    if is_shogi(before):
        play_shogi(as_shogi(after), as_shogi(before), move)
    elif is_more10(before):
        play_more10(as_more10(after), as_more10(before), move)


@native_inline
def evaluate_by_hand(position: pointer[Position], maps: pointer[AttackMaps]) -> i32:
    if is_bario(position):
        return evaluate_bario(as_shogi(position), maps)
    if is_shogi(position):
        return evaluate_shogi(as_shogi(position), maps)
    if is_more10(position):
        return evaluate_more10(as_more10(position))
    return 0


# Rules that only some games have.


@native_inline
def held_counts(position: pointer[Position], side: i32, in_pile: bint) -> Tally:
    if is_shogi(position):
        return position.of.shogi.piles[side] if in_pile else position.of.shogi.hands[side]
    return 0


@native_inline
def checkers_of(position: pointer[Position]) -> Bitboard:
    return position.of.shogi.checkers if is_shogi(position) else 0


@native_inline
def attackers_to(position: pointer[Position], side: i32, square: i32) -> Bitboard:
    if is_shogi(position):
        return attackers_of(as_shogi(position), side, square, occupied_squares(as_shogi(position)))
    return more10_attackers(as_more10(position), side, square) if is_more10(position) else 0


@native_inline
def may_declare(position: pointer[Position], bonus: i32) -> bint:
    return is_shogi(position) and may_declare_shogi(as_shogi(position), bonus)


@native_inline
def material_verdict(position: pointer[Position]) -> i32:
    """Return WON or LOST if one side has captured everything, else ONGOING."""
    return more10_material_verdict(as_more10(position)) if is_more10(position) else ONGOING


@native_inline
def repetition_limit(position: pointer[Position]) -> i32:
    """Return which occurrence of a position ends the game."""
    return 4 if is_shogi(position) else 3


@native_inline
def repetition_loses(position: pointer[Position]) -> bint:
    """Tell whether the move that brings the final occurrence loses, whatever the moves before it."""
    return is_more10(position)


@native_inline
def judge_cycle(position: pointer[Position], keys: pointer[KeyHistory], occurrences: i32) -> i32:
    """Return the result for the side to move if the last `occurrences` of its position ended the game."""
    if is_shogi(position):
        return judge_shogi_cycle(keys, occurrences)
    return WON if repetition_loses(position) else DRAWN


@native_inline
def resets(position: pointer[Position], move: Move) -> bint:
    """Tell whether a move takes a side's last blank off the board, and so sets off a reset."""
    return is_bario(position) and removes_last_blank(as_shogi(position), move)


@native_inline
def resetting_origin(position: pointer[Position]) -> i32:
    """Return where the mover's last blank stands, whose every move sets off a reset, or -1."""
    last: Bitboard = lone_blank(as_shogi(position), as_shogi(position).side) if is_bario(position) else 0
    return lowest_square(last) if last else -1


@native_inline
def may_reset(position: pointer[Position]) -> bint:
    """Tell whether a quiet move can set off a reset."""
    return resetting_origin(position) >= 0


@native_inline
def takes_tile(position: pointer[Position], move: Move) -> bint:
    return is_bario(position) and move & DEFINES != 0


# What makes the search of a game stronger. It is sound without any of these.


@native_inline
def allows_pruning(position: pointer[Position]) -> bint:
    """Tell whether null moves, futility pruning and reductions suit the game. MORE10 is full of zugzwang."""
    return is_shogi(position)


@native_inline
def play_null_move(after: pointer[Position], before: pointer[Position]) -> void:
    """A game that allows pruning needs this."""
    after[0] = before[0]
    if is_shogi(before):
        pass_turn(as_shogi(after))


@native_inline
def has_same_board(position: pointer[Position], other: pointer[Position]) -> bint:
    """Tell whether two positions differ at most in their hands."""
    return is_shogi(position) and position.of.shogi.board_key == other.of.shogi.board_key


@native_inline
def compare_hands(position: pointer[Position], other: pointer[Position]) -> i32:
    """Return 1 if the mover holds all that it does in `other` and more, -1 for the reverse, or else 0."""
    side: i32 = side_to_move(position)
    hand: Tally = held_counts(position, side, False)
    others: Tally = held_counts(other, side, False)
    return includes(hand, others) - includes(others, hand)


@native_inline
def is_idle_step(before: pointer[Position], after: pointer[Position], repeats: bint) -> bint:
    """Tell whether a move only prolongs a stand-off, in a game that is prone to them."""
    return is_bario(before) and (repeats or not has_bario_progressed(as_shogi(before), as_shogi(after)))


@native_inline
def find_attack_maps(position: pointer[Position], maps: pointer[AttackMaps]) -> void:
    """Fill in the maps of a game that uses them."""
    if is_shogi(position):
        find_shogi_attack_maps(as_shogi(position), maps)


@native_inline
def generate_captures(position: pointer[Position], maps: pointer[AttackMaps], moves: pointer[Move]) -> i32:
    """In check, `maps` is not read."""
    if is_shogi(position):
        return generate_shogi_captures(as_shogi(position), maps, moves)
    return generate(position, moves, CAPTURES)


@native_inline
def generate_to(position: pointer[Position], moves: pointer[Move], square: i32) -> i32:
    """Write at least the legal moves that end on a square of the board."""
    if is_shogi(position):
        return generate_onto(as_shogi(position), moves, SQUARE_BITS[square])
    return generate(position, moves, ALL_MOVES)


@native_inline
def generate_checks_and_promotions(
    position: pointer[Position], moves: pointer[Move], squares: pointer[Bitboard]
) -> i32:
    """Write at least the quiet ones, given `find_check_squares`. Not for a mover who is in check or `may_reset`."""
    if is_shogi(position):
        return generate_quiet_checks_and_promotions(as_shogi(position), moves, squares)
    return generate(position, moves, QUIET_MOVES)


@native_inline
def generate_pointed_moves(
    position: pointer[Position], context: pointer[PolicyContext], moves: pointer[Move], countermove: Move
) -> i32:
    """Write the quiet moves but those that hardly ever matter. Not for a mover who is in check or `may_reset`."""
    if is_shogi(position):
        return generate_pointed_shogi_moves(as_shogi(position), context, moves, countermove)
    return generate(position, moves, QUIET_MOVES)


@native_inline
def likely_key_after(position: pointer[Position], move: Move) -> Key:
    return likely_shogi_key(as_shogi(position), move) if is_shogi(position) else 0


@native_inline
def find_mate_in_one(position: pointer[Position], maps: pointer[AttackMaps], scratch: pointer[Move]) -> Move:
    return mate_in_one(as_shogi(position), maps, scratch) if is_shogi(position) else NO_MOVE


@native_inline
def find_correction_keys(position: pointer[Position], keys: pointer[u16]) -> bint:
    """Write the keys of the correction history, and tell whether the game has any."""
    if is_shogi(position):
        find_shogi_correction_keys(as_shogi(position), keys)
    return is_shogi(position)


@native_inline
def material_gain(position: pointer[Position], move: Move) -> i32:
    if is_shogi(position):
        return shogi_gain(as_shogi(position), move)
    if is_more10(position) and captures_enemy(position, move):
        return more10_value(piece_on(position, destination_of(move)))
    return 0


@native_inline
def material_risked(position: pointer[Position], move: Move) -> i32:
    if is_shogi(position):
        return capture_swing(landing_piece(move))
    return more10_value(landing_piece(move)) if is_more10(position) else 0


@native_inline
def see_at_least(position: pointer[Position], move: Move, threshold: i32) -> bint:
    """Tell whether a move wins `threshold` after recaptures. Without an exchange evaluation, every move may."""
    return shogi_see_at_least(as_shogi(position), move, threshold) if is_shogi(position) else True


@native_inline
def is_out_of_reach(position: pointer[Position], maps: pointer[AttackMaps], move: Move) -> bint:
    """Tell, cheaply and not always, that no exchange can follow a move."""
    return is_shogi(position) and is_out_of_shogi_reach(as_shogi(position), maps, move)


@native_inline
def gives_check(position: pointer[Position], move: Move) -> bint:
    """Tell, cheaply and not always, that a move gives check."""
    return is_shogi(position) and checks_directly(as_shogi(position), move)


@native_inline
def find_check_squares(position: pointer[Position], squares: pointer[Bitboard]) -> void:
    """Write, for each of the 16 kinds, where `gives_check` holds. That is quicker for a whole list of moves."""
    if is_shogi(position):
        find_shogi_check_squares(as_shogi(position), squares)
    else:
        memset(squares, 0, 16 * sizeof(Bitboard))


@native_inline
def find_policy_context(
    position: pointer[Position], maps: pointer[AttackMaps], context: pointer[PolicyContext], last: Move
) -> bint:
    """Fill in what the policy reads, and tell whether the game has one."""
    if is_shogi(position):
        find_shogi_policy_context(as_shogi(position), maps, context, last)
    return is_shogi(position)


@native_inline
def is_pointless(position: pointer[Position], move: Move) -> bint:
    """Tell whether another move is nearly always better."""
    return is_shogi(position) and declines_promotion(move)


# What a game with a network supplies.


@native_inline
def has_network(position: pointer[Position]) -> bint:
    return is_shogi(position)


@native_inline
def list_incremental_features(features: pointer[FeatureList], position: pointer[Position], side: i32) -> void:
    """List, as a side sees them, the features that an accumulator holds."""
    if is_shogi(position):
        list_shogi_features(features, as_shogi(position), side)


@native_inline
def list_per_node_features(lists: pointer[FeatureList], position: pointer[Position], maps: pointer[AttackMaps]) -> void:
    """Fill two lists with the other features: the mover's, then the other side's."""
    if is_shogi(position):
        list_shogi_per_node_features(lists, as_shogi(position), maps)


@native_inline
def output_bucket(position: pointer[Position]) -> i32:
    return shogi_output_bucket(as_shogi(position)) if is_shogi(position) else 0


@native_inline
def feature_anchor(position: pointer[Position], side: i32) -> i32:
    """Return the square, or NO_SQUARE, on which all of a side's features hang."""
    return position.of.shogi.kings[side] if is_shogi(position) else 0


@native_inline
def can_follow_move(before: pointer[Position], after: pointer[Position], side: i32) -> bint:
    return is_shogi(before) and can_follow_shogi_move(as_shogi(before), as_shogi(after), side)


@native_inline
def list_move_changes(
    added: pointer[FeatureList],
    removed: pointer[FeatureList],
    before: pointer[Position],
    after: pointer[Position],
    side: i32,
) -> void:
    """For a move or a pass of which `can_follow_move` approves."""
    if is_shogi(before):
        list_shogi_move_changes(added, removed, as_shogi(before), as_shogi(after), side)


@native_inline
def list_differences(
    added: pointer[FeatureList],
    removed: pointer[FeatureList],
    old: pointer[PackedPosition],
    position: pointer[Position],
    side: i32,
) -> void:
    """For any two positions with the same `feature_anchor`."""
    if is_shogi(position):
        list_shogi_differences(added, removed, old, as_shogi(position), side)


@native_inline
def pack_position(packed: pointer[PackedPosition], position: pointer[Position]) -> void:
    if is_shogi(position):
        pack_shogi(packed, as_shogi(position))


@native_inline
def unpack_position(position: pointer[Position], packed: pointer[PackedPosition], game: i32) -> void:
    """The result has no keys."""
    position.game = game
    if is_shogi(position):
        unpack_shogi(as_shogi(position), packed, is_bario(position))


@native_inline
def unpack_move(position: pointer[Position], packed: i32) -> Move:
    """Return the move that a file of games spells in 16 bits. It may be illegal."""
    return unpack_shogi_move(as_shogi(position), packed) if is_shogi(position) else NO_MOVE
