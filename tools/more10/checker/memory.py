"""Strategies with memory: a tree of moves, each of whose leaves gives the winner a reply for every time that it faces a
position. They hold for a game that starts in the knot, or enters it by a capture.

Of the knot's N positions, number i has the winner to move, and number N + i is the same with the loser to move.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable
from itertools import takewhile
from typing import Any

from .flaws import demand
from .knots import check_knots
from .rules import mirrored, successors

# How often each position may still be entered.
Visits = tuple[int, ...]
Capacities = dict[Hashable, Counter[Hashable]]


class Knot:
    def __init__(self, names: list[str]) -> None:
        numbers = {name: number for number, name in enumerate(names)}
        demand(len(numbers) == len(names), "a knot lists a position twice")
        moves = [[numbers[after] for after in successors(name) if after in numbers] for name in names]
        self.size = len(names)
        self.moves = [[self.size + after for after in afters] for afters in moves] + moves
        self.predecessors = defaultdict(list)
        for position, afters in enumerate(self.moves):
            for after in afters:
                self.predecessors[after].append(position)

    def choices(self, position: int, left: Visits | list[int]) -> list[int]:
        return [after for after in self.moves[position] if left[after]]

    def enter(self, position: int, before: Visits) -> Visits:
        """A position that its mover now wins by force counts as used up, since to enter it loses too."""
        left = list(before)
        left[position] -= 1
        used_up = [] if left[position] else [position]
        for closed in used_up:
            for stuck in self.predecessors[closed]:
                if left[stuck] and not self.choices(stuck, left):
                    for won in self.predecessors[stuck]:
                        used_up += [won] if left[won] else []
                        left[won] = 0
        return tuple(left)

    def check_tree(self, start: int, nodes: list[dict[str, Any]]) -> None:
        """The last node is the root."""
        pending = [(len(nodes) - 1, start, self.enter(start, (2,) * len(self.moves)))]
        seen = set(pending)
        for number, position, left in pending:
            choices = self.choices(position, left)
            winner_moves = position < self.size
            if not choices or not all(self.choices(after, left) for after in choices):
                demand(winner_moves == bool(choices), "the wrong side runs out of moves")
            elif "replies" in nodes[number] and not winner_moves:
                self.check_leaf(choices, left, nodes[number]["replies"])
            else:
                onward = {after + self.size * winner_moves: child for after, child in nodes[number]["moves"]}
                demand(onward and onward.keys() <= set(choices), "a tree has a move that cannot be played")
                demand(winner_moves or onward.keys() == set(choices), "a tree does not answer every move")
                steps = {(child, after, self.enter(after, left)) for after, child in onward.items()}
                pending += steps - seen
                seen |= steps

    def check_leaf(self, threats: list[int], left: Visits, steps: list[list[int]]) -> None:
        """Demand that no reply is needed more often than it is left.

        A game in which that first happens is a walk to the reply, and then one back to it for each visit left. Together
        they enter no other position too often, so they are a flow.
        """
        replies = {faced: [self.size + reply for reply in rest] for faced, *rest in steps}
        room: Capacities = defaultdict(Counter)
        room["root"].update(("into", faced) for faced in threats)
        loads: Counter[int] = Counter()
        reached = list(threats)
        for faced in reached:
            demand(len(replies.get(faced, ())) >= left[faced], "a position may be faced more often than it has replies")
            room["into", faced]["out of", faced] = left[faced]
            for reply in replies[faced]:
                demand(reply in self.moves[faced], "a reply is not a move")
                loads[reply] += 1
                room["out of", faced]["into", reply] += 1
                room["into", reply]["out of", reply] = left[reply]
                for after in self.choices(reply, left):
                    room["out of", reply]["into", after] = left[after]
                    reached += [] if after in reached else [after]
        for reply, load in loads.items():
            if load > left[reply]:
                sources: Counter[Hashable] = Counter({"root": 1, ("out of", reply): left[reply]})
                demand(greatest_flow(room, sources, ("into", reply)) <= left[reply], "a reply may stand three times")


def greatest_flow(capacities: Capacities, sources: Counter[Hashable], sink: Hashable) -> int:
    room: Capacities = defaultdict(Counter, {node: edges.copy() for node, edges in capacities.items()})
    room[None] = sources
    flow = 0
    while True:
        came_from: dict[Hashable, Hashable] = {None: None}
        reached: list[Hashable] = [None]
        for node in reached:
            for onward, spare in room[node].items():
                if spare and onward not in came_from:
                    came_from[onward] = node
                    reached.append(onward)
        if sink not in came_from:
            return flow
        flow += 1
        node = sink
        while node is not None:
            room[came_from[node]][node] -= 1
            room[node][came_from[node]] += 1
            node = came_from[node]


def check_memory(certificate: dict[str, Any], knots: list[dict[str, Any]]) -> dict[str, bool]:
    """Return whether the side to move wins, for each position that a tree decides."""
    demand(certificate["version"] == 1, "unknown version")
    names = certificate["positions"]
    below = check_knots(list(takewhile(lambda knot: set(names).isdisjoint(knot["positions"]), knots)))
    demand(below.keys().isdisjoint(names), "a way out of the knot may lead back into it")
    demand(all(after in names or below.get(after) for name in names for after in successors(name)), "a way out is open")
    knot = Knot(names)
    proven = {}
    for tree in certificate["trees"]:
        start, mover_wins = tree["start"], bool(tree["mover_wins"])
        knot.check_tree(names.index(start) + knot.size * (not mover_wins), tree["nodes"])
        proven[start] = proven[mirrored(start)] = mover_wins
    return proven
