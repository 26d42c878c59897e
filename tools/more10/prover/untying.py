"""Proves what can be proven of one strongly connected set of open positions, together with its mirror image."""

from collections.abc import Callable, Iterator

from henka.engine.games.more10.tablebase.certificate import NO_GUARD, Knot, material_named
from henka.engine.games.more10.tablebase.core.constants import OPEN_ENTRY, REPETITION_RANK
from henka.engine.games.more10.tablebase.strategies import Strategy

from ..checker.rules import mirrored, successors
from .finders import Goal, GuardFinder, PairingFinder, Steps
from .relaxation import relax

LARGEST_KNOT_WITH_GUARDS = 200


class Component:
    def __init__(self, names: list[str], entry_of: Callable[[str], int]) -> None:
        numbers = {name: number for number, name in enumerate(names)}
        afters = list(map(successors, names))
        entries = {after: entry_of(after) for each in afters for after in each if after not in numbers}
        pair = material_named(names[0]).pair()
        ranks = [entry for name, entry in entries.items() if entry != OPEN_ENTRY and material_named(name) in pair]
        self.names = names
        self.moves = [sorted(numbers[after] for after in each if after in numbers) for each in afters]
        self.mirrors = [numbers[mirrored(name)] for name in names]
        self.sealed = {number for number, each in enumerate(afters) if OPEN_ENTRY not in map(entries.get, each)}
        self.rank = max(REPETITION_RANK, (max(ranks, default=0) + 2) // 2 * 2)

    def untie(self, *, with_guards: bool = True) -> Knot:
        """Return the knot of the positions that the strategies use. A retrograde analysis can go on with the rest."""
        found = [(steps, self._proven_by(steps)) for steps in self._strategies(with_guards)]
        strategies: list[Steps] = []
        proven: set[Goal] = set()
        while useful := [(steps, goals - proven) for steps, goals in found if goals - proven]:
            steps, goals = max(useful, key=lambda each: len(each[1]))
            strategies.append(self._needed_for(goals, steps))
            proven |= self._with_mirrors(goals)
        return self._knot(strategies, proven)

    def _strategies(self, with_guards: bool) -> Iterator[Steps]:
        goals = [("faced", start) for start in range(len(self.names))] + [("left", at) for at in sorted(self.sealed)]
        decided: set[int] = set()
        for finder in self._finders(with_guards):
            pending = [(role, start) for role, start in goals if start <= self.mirrors[start] and start not in decided]
            while pending:
                if steps := finder.find(pending):
                    steps = self._with_lead_in(steps)
                    yield steps
                    decided |= {start for _, start in self._with_mirrors(self._proven_by(steps))}
                pending = [goal for goal in pending[1:] if goal[1] not in decided]

    def _finders(self, with_guards: bool) -> Iterator[PairingFinder | GuardFinder]:
        relaxation = relax(self.moves, self.sealed, self.mirrors)
        if relaxation.playable:
            yield PairingFinder(self.moves, relaxation)
        if with_guards and self.sealed and len(self.names) <= LARGEST_KNOT_WITH_GUARDS:
            yield GuardFinder(self.moves, self.sealed)

    def _with_lead_in(self, steps: Steps) -> Steps:
        """Add the positions from which the winner can force play into a strategy. It never comes back to them."""
        spare = self.sealed - {step[1] for step in steps}
        while True:
            faced = {step[0] for step in steps}
            replies = {reply for reply in spare if faced.issuperset(self.moves[reply])}
            more = [
                [position, min(replies.intersection(afters)), NO_GUARD]
                for position, afters in enumerate(self.moves)
                if position not in faced and not replies.isdisjoint(afters)
            ]
            if not more:
                return steps
            steps = steps + more

    def _proven_by(self, steps: Steps) -> set[Goal]:
        strategy = Strategy(self.moves, steps)
        left = {("left", start) for start in self.sealed if strategy.wins(start, {}, {start: 1})}
        return left | {("faced", at) for at, reply, *_ in steps if strategy.wins(reply, {at: 1}, {reply: 1})}

    def _with_mirrors(self, goals: set[Goal]) -> set[Goal]:
        return goals | {(role, self.mirrors[start]) for role, start in goals}

    def _needed_for(self, goals: set[Goal], steps: Steps) -> Steps:
        """Keep the steps that play can reach."""
        replies = {step[0]: step[1] for step in steps}
        pending = [faced for role, start in goals for faced in ([start] if role == "faced" else self.moves[start])]
        reached = set()
        for position in pending:
            if position not in reached:
                reached.add(position)
                pending += self.moves[replies[position]]
        return sorted(step for step in steps if step[0] in reached)

    def _knot(self, strategies: list[Steps], proven: set[Goal]) -> Knot:
        used = {start for _, start in proven} | {at for steps in strategies for step in steps for at in step}
        used.discard(NO_GUARD)
        kept = sorted(used | {self.mirrors[position] for position in used})
        numbers = {old: new for new, old in enumerate(kept)} | {NO_GUARD: NO_GUARD}
        return Knot(
            self.rank,
            [self.names[position] for position in kept],
            [[numbers[after] for after in self.moves[position] if after in numbers] for position in kept],
            sorted(numbers[start] for role, start in proven if role == "faced"),
            sorted(numbers[start] for role, start in proven if role == "left"),
            [[[numbers[position] for position in step] for step in steps] for steps in strategies],
        )
