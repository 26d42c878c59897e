"""Comparisons to learn from: the position after the move that a search chose, and those after some that it rejected."""

from cython import address, bint, cast, declare, int as i32, pointer, size_t, void

from henka.engine.core.constants import MAX_MOVES, QUIET_MOVES
from henka.engine.core.native import Key, Move, int64_t, native
from henka.engine.core.native.memory import require
from henka.engine.core.nnue.constants import DECISIVE_LEAD, RIVALS
from henka.engine.core.rules.dispatch import Position, generate, play, see_at_least, unpack_position
from henka.engine.core.rules.encoding import scramble
from henka.engine.core.rules.position import in_check

from .samples import Sample, Samples


@native
def keep_if_calm(children: Samples, position: pointer[Position], move: Move) -> bint:
    """A move that gives check or leaves its piece to be taken is for the search to judge."""
    if not see_at_least(position, move, 0):
        return False
    after = declare(Position)
    play(address(after), position, move)
    if not in_check(address(after)):
        children.keep(address(after))
    return not in_check(address(after))


@native
def add_comparison(children: Samples, parent: pointer[Sample], dice: Key) -> void:
    position = declare(Position)
    unpack_position(address(position), address(parent.position), children.start.game)
    first: size_t = children.count
    if abs(cast(i32, parent.score)) > DECISIVE_LEAD or not keep_if_calm(children, address(position), parent.move):
        return
    moves = declare(Move[MAX_MOVES])
    count: i32 = generate(address(position), moves, QUIET_MOVES)
    while count and children.count <= first + RIVALS:
        dice = scramble(dice)
        place: i32 = dice % count
        if moves[place] != parent.move:
            keep_if_calm(children, address(position), moves[place])
        count -= 1
        moves[place] = moves[count]
    if children.count <= first + RIVALS:
        children.count = first


def add_comparisons(children: Samples, parents: Samples, indices: list[int], seed: Key) -> None:
    """For each parent that has them, add what follows its own move, and then what follows RIVALS random ones."""
    require(children is not parents and children.start.game == parents.start.game, "wrong samples")
    children.make_room(len(indices) * (1 + RIVALS))
    index: int64_t
    for index in indices:
        require(0 <= index < cast(int64_t, parents.count) and parents.kept[index].move != 0, "no such sample")
        add_comparison(children, parents.kept + index, scramble(seed) + index)
