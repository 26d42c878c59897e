"""Attack maps: what each side attacks. Both evaluations and the test for a mate in one start from them."""

from cython import address, bint, declare, int as i32, pointer, struct, void

from henka.engine.core.constants import NO_SQUARE
from henka.engine.core.native import (
    Bitboard,
    Move,
    TwoSets,
    count_squares,
    join_sets,
    native,
    native_inline,
    shift_both,
    store_sets,
)
from henka.engine.core.rules.encoding import destination_of, origin_of

from .bitboard import EMPTY_BOARD_REACH, LANDINGS, SQUARE_BITS, WHOLE_BOARD, has_square
from .constants import BISHOP, GOLD, KING, KING_STEPPERS, KNIGHT, LANCE, PAWN, ROOK, SILVER
from .position import ShogiPosition

# By side: the squares that its pieces but the king attack, attack twice, and attack by a step or a leap. Then, for
# lances, bishops and rooks and by side, their reach. Blanks count once, together.
AttackMaps = struct(attacked=Bitboard[2], twice=Bitboard[2], steps=Bitboard[2], reach=Bitboard[2][3])
# Both sides are worked out at once, in the halves of a vector and without a branch.
Attacks = struct(once=TwoSets, twice=TwoSets)


@native_inline
def for_both(squares: pointer[Bitboard]) -> TwoSets:
    return join_sets(squares, squares)


@native_inline
def at_both_kings(by_square: pointer[Bitboard], position: pointer[ShogiPosition]) -> TwoSets:
    return join_sets(by_square + position.kings[0], by_square + position.kings[1])


@native_inline
def step_both(sets: TwoSets, files: i32, ranks: i32) -> TwoSets:
    return shift_both(sets, 9 * files + ranks) & for_both(LANDINGS + 1 + ranks)


@native_inline
def first_half() -> TwoSets:
    return join_sets(address(WHOLE_BOARD), SQUARE_BITS + NO_SQUARE)


@native_inline
def advance_both(sets: TwoSets, ranks: i32) -> TwoSets:
    """Move each side's set a rank forward for that side, or with -1 back."""
    return step_both(sets, 0, -ranks) & first_half() | step_both(sets, 0, ranks) & ~first_half()


@native_inline
def flood_both(sliders: TwoSets, vacant: TwoSets, files: i32, ranks: i32) -> TwoSets:
    """Return what sliders attack in one direction (a Kogge-Stone fill)."""
    step: i32 = 9 * files + ranks
    passable: TwoSets = vacant & for_both(LANDINGS + 1 + ranks)
    sliders |= passable & shift_both(sliders, step)
    passable &= shift_both(passable, step)
    sliders |= passable & shift_both(sliders, 2 * step)
    passable &= shift_both(passable, 2 * step)
    sliders |= passable & shift_both(sliders, 4 * step)
    return step_both(sliders, files, ranks)


@native_inline
def add_attacks(attacks: pointer[Attacks], squares: TwoSets) -> void:
    attacks.twice |= attacks.once & squares
    attacks.once |= squares


@native_inline
def add_attacks_beside(attacks: pointer[Attacks], squares: TwoSets) -> void:
    add_attacks(attacks, step_both(squares, 1, 0))
    add_attacks(attacks, shift_both(squares, -9))


@native_inline
def add_steps(attacks: pointer[Attacks], sets: pointer[Bitboard], own: TwoSets, forward: TwoSets, ranks: i32) -> void:
    """Add the steps that change the rank in one direction, which is `forward` for one side.

    Leave out those that a piece can also make by sliding, so that they do not count twice.
    """
    like_gold: TwoSets = for_both(sets + GOLD) | for_both(sets + KING_STEPPERS)
    like_silver: TwoSets = for_both(sets + SILVER) | for_both(sets + KING_STEPPERS)
    straight: TwoSets = (like_gold | forward & (like_silver | for_both(sets + PAWN))) & ~for_both(sets + ROOK)
    add_attacks(attacks, step_both(own & straight & ~(forward & for_both(sets + LANCE)), 0, ranks))
    diagonal: TwoSets = (like_silver | forward & like_gold) & ~for_both(sets + BISHOP)
    add_attacks_beside(attacks, step_both(own & diagonal, 0, ranks))


@native_inline
def find_steps(position: pointer[ShogiPosition], attacks: pointer[Attacks], first: TwoSets) -> void:
    sets: pointer[Bitboard] = position.sets
    kings: TwoSets = at_both_kings(SQUARE_BITS, position)
    own: TwoSets = join_sets(position.sides, position.sides + 1) & ~kings
    attacks.once = own & ~own
    attacks.twice = attacks.once
    add_steps(attacks, sets, own, first, -1)
    add_steps(attacks, sets, own, ~first, 1)
    add_attacks_beside(attacks, own & (for_both(sets + GOLD) | for_both(sets + KING_STEPPERS)) & ~for_both(sets + ROOK))
    knights: TwoSets = own & for_both(sets + KNIGHT)
    leaps: TwoSets = step_both(step_both(knights & first, 0, -1), 0, -1)
    add_attacks_beside(attacks, leaps | step_both(step_both(knights & ~first, 0, 1), 0, 1))


@native
def find_shogi_attack_maps(position: pointer[ShogiPosition], maps: pointer[AttackMaps]) -> void:
    first: TwoSets = first_half()
    attacks = declare(Attacks)
    find_steps(position, address(attacks), first)
    store_sets(maps.steps, attacks.once)

    own: TwoSets = join_sets(position.sides, position.sides + 1)
    vacant: TwoSets = ~(for_both(position.sides) | for_both(position.sides + 1))
    sliders: TwoSets = own & for_both(position.sets + BISHOP)
    reach: TwoSets = flood_both(sliders, vacant, -1, -1) | flood_both(sliders, vacant, -1, 1)
    reach |= flood_both(sliders, vacant, 1, -1) | flood_both(sliders, vacant, 1, 1)
    store_sets(maps.reach[1], reach)
    add_attacks(address(attacks), reach)
    sliders = own & for_both(position.sets + ROOK)
    reach = flood_both(sliders, vacant, -1, 0) | flood_both(sliders, vacant, 1, 0)
    reach |= flood_both(sliders, vacant, 0, -1) | flood_both(sliders, vacant, 0, 1)
    store_sets(maps.reach[2], reach)
    sliders = own & for_both(position.sets + LANCE)
    of_lances: TwoSets = flood_both(sliders & first, vacant, 0, -1) | flood_both(sliders & ~first, vacant, 0, 1)
    store_sets(maps.reach[0], of_lances)
    add_attacks(address(attacks), reach | of_lances)
    store_sets(maps.attacked, attacks.once)
    store_sets(maps.twice, attacks.twice)


@native_inline
def count_moves(position: pointer[ShogiPosition], maps: pointer[AttackMaps], side: i32, index: i32) -> i32:
    """Count the moves of a side's lances, bishops or rooks, which are 0, 1 and 2."""
    return count_squares(maps.reach[index][side] & ~position.sides[side])


@native_inline
def is_out_of_shogi_reach(position: pointer[ShogiPosition], maps: pointer[AttackMaps], move: Move) -> bint:
    """Tell that no exchange can follow a move, not even by a slider that its piece has stood in front of."""
    attacked: pointer[Bitboard] = maps.attacked + (position.side ^ 1)
    ring: pointer[Bitboard] = EMPTY_BOARD_REACH[KING] + position.kings[position.side ^ 1]
    destination: i32 = destination_of(move)
    return not has_square(attacked, destination) | has_square(ring, destination) | has_square(attacked, origin_of(move))


@native_inline
def covered_squares(position: pointer[ShogiPosition], maps: pointer[AttackMaps]) -> Bitboard:
    """Return what the side to move attacks, with its king too."""
    return maps.attacked[position.side] | EMPTY_BOARD_REACH[KING][position.kings[position.side]]
