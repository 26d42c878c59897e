"""Asks a SAT solver for strategies. Positions are numbered, and `sealed` are those with no open way out."""

from collections import defaultdict
from itertools import combinations

from pysat.card import CardEnc, EncType
from pysat.formula import IDPool
from pysat.solvers import Solver

from henka.engine.games.more10.tablebase.certificate import NO_GUARD

from .relaxation import Relaxation

CONFLICT_BUDGET = 30_000

Steps = list[list[int]]
# To win from a position that the winner has "faced", or has "left" to the opponent.
Goal = tuple[str, int]


class Formula:
    def __init__(self) -> None:
        self.pool = IDPool()
        self.solver = Solver(name="cadical153")

    def var(self, *name: object) -> int:
        return int(self.pool.id(name))

    def require(self, if_all: list[int], then_one_of: list[int]) -> None:
        self.solver.add_clause([*(-literal for literal in if_all), *then_one_of])

    def solve(self, assumptions: list[int]) -> bool:
        self.solver.conf_budget(CONFLICT_BUDGET)
        return bool(self.solver.solve_limited(assumptions))


class PairingFinder(Formula):
    """Finds strategies in which no two positions share a reply."""

    def __init__(self, moves: list[list[int]], relaxation: Relaxation) -> None:
        super().__init__()
        self.moves = moves
        self.plays = sorted(relaxation.playable)
        plays_at = defaultdict(list)
        for position, reply in self.plays:
            plays_at["faces", position].append(self.var("plays", position, reply))
            plays_at["leaves", reply].append(self.var("plays", position, reply))
        for position, afters in enumerate(moves):
            for end in (("faces", position), ("leaves", position)):
                self.require_one_if_and_only_if(self.var(*end), plays_at[end])
            for after in afters:
                self.require([self.var("leaves", position)], [self.var("faces", after)])
                if (position, after) in relaxation.tight:
                    self.require([self.var("faces", after)], [self.var("leaves", position)])

    def require_one_if_and_only_if(self, condition: int, choices: list[int]) -> None:
        self.require([condition], choices)
        for choice in choices:
            self.require([choice], [condition])
        for two in combinations(choices, 2):
            self.require(list(two), [])

    def conditions(self, goal: Goal) -> list[int]:
        role, start = goal
        if role == "faced":
            return [self.var("faces", start)]
        return [-self.var("leaves", start), *(self.var("faces", after) for after in self.moves[start])]

    def find(self, goals: list[Goal]) -> Steps | None:
        """Return a strategy for the first goal, and for as many of the others as fit in."""
        assumed = self.conditions(goals[0])
        if not self.solve(assumed):
            return None
        true = set(self.solver.get_model())
        for conditions in map(self.conditions, goals[1:]):
            if true.issuperset(conditions):
                assumed += conditions
            elif self.solve(conditions) and self.solve(assumed + conditions):
                assumed += conditions
                true = set(self.solver.get_model())
        return [[position, reply] for position, reply in self.plays if self.var("plays", position, reply) in true]


class GuardFinder(Formula):
    """Finds strategies in which each reply has any guard, or needs none. It suits only small knots."""

    def __init__(self, moves: list[list[int]], sealed: set[int]) -> None:
        super().__init__()
        self.moves = moves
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
            self.require_guard(reply)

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

    def find(self, goals: list[Goal]) -> Steps | None:
        """Return a strategy for the first goal, with the steps that play can reach from there."""
        role, start = goals[0]
        if not self.solve([self.var(f"starts {role}", start)]):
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
            guard = next(guards, NO_GUARD)
            steps.append([position, reply] if guard == position else [position, reply, guard])
        return steps
