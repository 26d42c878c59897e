"""Tries the relaxation on every knot that play from the start can reach, whatever its material."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

import networkx

from henka.engine.games.more10.tablebase.certificate import material_named
from henka.engine.games.more10.tablebase.core.constants import OPEN_ENTRY

from ..checker.rules import START, mirrored, successors
from .untying import Component


def reachable_knots(entry_of: Callable[[str], int]) -> list[list[str]]:
    """Return the strongly connected sets of unproven positions, each with its mirror image and colour reversal."""
    graph = networkx.DiGraph()
    pending = [START]
    for name in pending:
        for after in successors(name):
            if entry_of(after) == OPEN_ENTRY:
                if after not in graph and after != START:
                    pending.append(after)
                graph.add_edge(name, after)
    components = (each for each in networkx.strongly_connected_components(graph) if len(each) > 1)
    return sorted(map(sorted, {frozenset({*each, *map(mirrored, each)}) for each in components}))


def survey(entry_of: Callable[[str], int]) -> Iterator[str]:
    """Yield a line for each material."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for names in reachable_knots(entry_of):
        knot = Component(names, entry_of).untie(with_guards=False)
        decided = len(knot.won) + len(knot.lost)
        material = str(material_named(names[0]).pair()[0])
        counts[material].update(knots=1, positions=len(names), with_strategies=int(decided > 0), decided=decided)
    for material, count in sorted(counts.items()):
        yield (
            f"{material}: {count['knots']} knots of {count['positions']:,} positions; "
            f"{count['with_strategies']} have strategies, which decide {count['decided']:,}"
        )
