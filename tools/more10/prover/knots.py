"""Searches for winning strategies in MORE10's repetition fights.

Up to two pieces a side, it solves each pair of classes with the knots found so far, splits what stays open into
strongly connected components, and asks a SAT solver for strategies in those that no other new knot can affect.
"""

import json
import sys
from collections.abc import Iterator
from functools import cache
from itertools import combinations, permutations, product

import networkx
from pysat.card import CardEnc, EncType
from pysat.formula import IDPool
from pysat.solvers import Solver

from henka.engine.core import TablebaseReader
from henka.engine.games.more10.tablebase.certificate import (
    NO_GUARD,
    Knot,
    material_named,
    mirror_name,
)
from henka.engine.games.more10.tablebase.core.constants import OPEN_ENTRY, REPETITION_RANK
from henka.engine.games.more10.tablebase.materials import Material
from henka.engine.games.more10.tablebase.retrograde import solve_pair
from henka.engine.games.more10.tablebase.strategies import Strategy

from ..checker import rules
from .entries import entry_of

LARGEST_KNOT = 400
LARGEST_KNOT_WITH_GUARDS = 200
CONFLICT_BUDGET = 30_000

Steps = list[list[int]]


successors = cache(rules.successors)


def positions_of(material: Material) -> Iterator[str]:
    for squares in permutations(range(10), sum(material)):
        movers, waiters = squares[: material.movers], squares[material.movers :]
        if list(movers) == sorted(movers) and list(waiters) == sorted(waiters):
            for kinds in product(*["UDTK"] * material.movers, *["udtk"] * material.waiters):
                pieces = dict(zip(squares, kinds, strict=True))
                yield "".join(pieces.get(square, ".") for square in range(10))


class StrategyFinder:
    """Finds one reply to each position faced. Without guards, no two positions may share a reply."""

    def __init__(self, moves: list[list[int]], sealed: set[int], with_guards: bool) -> None:
        self.moves = moves
        self.with_guards = with_guards
        self.pool = IDPool()
        self.solver = Solver(name="cadical153")
        self.edges = [(position, reply) for position, replies in enumerate(moves) for reply in replies]
        for position, replies in enumerate(moves):
            self.require([self.var("faces", position)], [self.var("plays", position, reply) for reply in replies])
            self.require([self.var("starts faced", position)], [self.var("faces", position)])
            self.require([self.var("starts left", position)], [self.var("leaves", position)])
            if position not in sealed:
                self.require([self.var("leaves", position)], [])
        for position, reply in self.edges:
            self.require([self.var("plays", position, reply)], [self.var("leaves", reply)])
            self.require([self.var("leaves", position)], [self.var("faces", reply)])
        for reply in range(len(moves)):
            (self.require_guard if with_guards else self.require_one_use)(reply)

    def var(self, *name: object) -> int:
        return self.pool.id(name)

    def require(self, if_all: list[int], then_one_of: list[int]) -> None:
        self.solver.add_clause([*(-literal for literal in if_all), *then_one_of])

    def require_one_use(self, reply: int) -> None:
        uses = [self.var("plays", *edge) for edge in self.edges if edge[1] == reply]
        for two in combinations([*uses, self.var("starts left", reply)], 2):
            self.require(list(two), [])

    def require_guard(self, target: int) -> None:
        guards = [self.var("guards", position, target) for position in range(len(self.moves))]
        for clause in CardEnc.atmost(guards, 1, vpool=self.pool, encoding=EncType.seqcounter).clauses:
            self.solver.add_clause(clause)

        def slips(role: str, position: int) -> int:
            """Play can go from here to the target without passing its guard."""
            return self.var("slips", role, position, target)

        for position, reply in self.edges:
            onward = [] if reply == target else [slips("left", reply)]
            self.require([self.var("plays", position, reply), *onward], [guards[position], slips("faced", position)])
            self.require([self.var("leaves", position), slips("faced", reply)], [slips("left", position)])
        self.require([slips("left", target)], [])
        is_guarded = self.var("is guarded", target)
        self.require([is_guarded, self.var("starts left", target)], [])
        for position, guard in enumerate(guards):
            self.require([guard], [is_guarded])
            for role in ("faced", "left"):
                self.require([is_guarded, self.var(f"starts {role}", position), slips(role, position)], [])

    def find(self, role: str, start: int) -> Steps | None:
        """Return the steps that play can reach from a position that the winner has faced, or has left."""
        self.solver.conf_budget(CONFLICT_BUDGET)
        if not self.solver.solve_limited([self.var(f"starts {role}", start)]):
            return None
        true = set(self.solver.get_model())
        replies = {}
        pending = [start] if role == "faced" else list(self.moves[start])
        while pending:
            position = pending.pop()
            if position not in replies:
                replies[position] = next(to for to in self.moves[position] if self.var("plays", position, to) in true)
                pending += self.moves[replies[position]]
        steps = []
        for position, reply in sorted(replies.items()):
            guards = (guard for guard in replies if self.var("guards", guard, reply) in true)
            guard = next(guards, NO_GUARD) if self.with_guards else position
            steps.append([position, reply] if guard == position else [position, reply, guard])
        return steps


def proven_by(steps: Steps, knot: Knot, sealed: set[int]) -> set[tuple[str, int]]:
    """Return the starts from which a strategy, or its mirror image, wins."""
    strategy = Strategy(knot, steps)
    proven = {("left", start) for start in sealed if strategy.wins(start, {}, {start: 1})}
    proven |= {("faced", at) for at, reply, *_ in steps if strategy.wins(reply, {at: 1}, {reply: 1})}
    return proven | {(role, knot.positions.index(mirror_name(knot.positions[start]))) for role, start in proven}


def untie(names: list[str], reader: TablebaseReader) -> Knot:
    """Prove what can be proven of one component and its mirror image."""
    numbers = {name: number for number, name in enumerate(names)}
    moves = [sorted(numbers[after] for after in successors(name) if after in numbers) for name in names]
    ways_out = [[after for after in successors(name) if after not in numbers] for name in names]
    entries = {after: entry_of(reader, after) for afters in ways_out for after in afters}
    sealed = {number for number, afters in enumerate(ways_out) if OPEN_ENTRY not in map(entries.get, afters)}
    pair = material_named(names[0]).pair()
    ranks = [entry for name, entry in entries.items() if entry != OPEN_ENTRY and material_named(name) in pair]
    knot = Knot(max(REPETITION_RANK, (max(ranks, default=0) + 2) // 2 * 2), names, moves, [], [], [])
    found: list[tuple[Steps, set[tuple[str, int]]]] = []
    unproven = set(range(len(names)))
    for with_guards in (False, True):
        if not unproven or not sealed or (with_guards and len(names) > LARGEST_KNOT_WITH_GUARDS):
            break
        finder = StrategyFinder(moves, sealed, with_guards)
        for start, role in product(sorted(unproven), ("faced", "left")):
            if start in unproven and names[start] <= mirror_name(names[start]) and (steps := finder.find(role, start)):
                found.append((steps, proven_by(steps, knot, sealed)))
                assert (role, start) in found[-1][1]
                unproven -= {position for _, position in found[-1][1]}
    proven: set[tuple[str, int]] = set()
    while useful := [(steps, starts) for steps, starts in found if starts - proven]:
        steps, starts = max(useful, key=lambda each: len(each[1] - proven) / len(each[0]))
        knot.strategies.append(steps)
        proven |= starts
    knot.won.extend(sorted(start for role, start in proven if role == "faced"))
    knot.lost.extend(sorted(start for role, start in proven if role == "left"))
    return knot


def new_knots(undecided: list[str], reader: TablebaseReader, tried: set[frozenset[str]]) -> Iterator[Knot]:
    """Yield the knots of the lowest components that give any. What lies above them must be solved anew first."""
    graph = networkx.DiGraph()
    graph.add_nodes_from(undecided)
    graph.add_edges_from((name, after) for name in undecided for after in successors(name) if after in graph)
    # A component and its mirror image count as one.
    graph.add_edges_from((name, mirror_name(name)) for name in undecided)
    components = networkx.condensation(graph)
    stale = set()
    for number in reversed(list(networkx.topological_sort(components))):
        members = frozenset(components.nodes[number]["members"])
        if not stale.isdisjoint(components[number]):
            stale.add(number)
        elif members not in tried and any(after in members for name in members for after in successors(name)):
            tried.add(members)
            names = sorted(members)
            knot = untie(names, reader) if len(names) <= LARGEST_KNOT else Knot(OPEN_ENTRY, names, [], [], [], [])
            proven = f"{len(knot.won)} won, {len(knot.lost)} lost" if knot.moves else "too many to try"
            print(f"{knot.material()}: {len(names)} positions, {proven}", file=sys.stderr)
            if knot.strategies:
                stale.add(number)
                yield knot


def find_knots(goal: Material) -> list[Knot]:
    knots: list[Knot] = []
    solved: dict[Material, memoryview] = {}

    def reader_of_solved() -> TablebaseReader:
        reader = TablebaseReader()
        for material, entries in solved.items():
            reader.attach(*material, entries, lambda _: True)
        return reader

    for larger in goal.pairs_needed():
        undecided = [name for material in larger.pair() for name in positions_of(material)]
        tried: set[frozenset[str]] = set()
        while True:
            solved |= solve_pair(larger, reader_of_solved(), knots, 1, lambda _: None)
            reader = reader_of_solved()
            tied = {name for knot in knots for name in knot.positions}
            undecided = [name for name in undecided if name not in tied and entry_of(reader, name) == OPEN_ENTRY]
            fresh = list(new_knots(undecided, reader, tried))
            if not fresh:
                break
            knots += fresh
    return knots


def certificate_text(knots: list[Knot]) -> str:
    """Return JSON with a line for each field and each strategy."""
    text = json.dumps({"version": 1, "knots": [knot._asdict() for knot in knots]}, separators=(",", ":"))
    for field in Knot._fields:
        text = text.replace(f'"{field}":', f'\n"{field}":')
    return text.replace("]],[[", "]],\n[[") + "\n"
