"""Finds the knots of the endgames.

Up to two pieces a side, it solves each pair of classes with the knots found so far, splits what stays open into
strongly connected components, and looks for strategies in those that no other new knot can affect.
"""

import json
import sys
from collections.abc import Callable, Iterator
from functools import partial

import networkx

from henka.engine.core import TablebaseReader
from henka.engine.games.more10.tablebase.certificate import Knot, material_named
from henka.engine.games.more10.tablebase.core.constants import OPEN_ENTRY
from henka.engine.games.more10.tablebase.materials import Material
from henka.engine.games.more10.tablebase.retrograde import solve_pair

from ..checker.rules import all_positions, mirrored, successors
from .entries import entry_of
from .untying import Component


def new_knots(undecided: list[str], entry: Callable[[str], int], tried: set[frozenset[str]]) -> Iterator[Knot]:
    """Yield the knots of the lowest components that give any. What lies above them must be solved anew first."""
    graph = networkx.DiGraph()
    graph.add_nodes_from(undecided)
    graph.add_edges_from((name, after) for name in undecided for after in successors(name) if after in graph)
    # A component and its mirror image count as one.
    graph.add_edges_from((name, mirrored(name)) for name in undecided)
    components = networkx.condensation(graph)
    stale: set[int] = set()
    for number in reversed(list(networkx.topological_sort(components))):
        members = frozenset(components.nodes[number]["members"])
        if not stale.isdisjoint(components[number]):
            stale.add(number)
        elif members not in tried and any(after in members for name in members for after in successors(name)):
            tried.add(members)
            knot = Component(sorted(members), entry).untie()
            proven = f"{len(knot.won)} won, {len(knot.lost)} lost"
            print(f"{material_named(min(members))}: {len(members)} positions, {proven}", file=sys.stderr)
            if knot.strategies:
                stale.add(number)
                yield knot


def find_knots(pieces: int, known: list[Knot]) -> list[Knot]:
    """Return the knots that can be added to the known ones, with up to so many pieces a side."""
    knots = list(known)
    solved: dict[Material, memoryview] = {}

    def reader_of_solved() -> TablebaseReader:
        reader = TablebaseReader()
        for material, entries in solved.items():
            reader.attach(*material, entries, lambda _: True)
        return reader

    positions = all_positions(pieces)
    for larger in Material(pieces, pieces).pairs_needed():
        pair = larger.pair()
        undecided = [name for name in positions if material_named(name) in pair]
        tried: set[frozenset[str]] = set()
        while True:
            solved |= solve_pair(larger, reader_of_solved(), knots, 1, lambda _: None)
            entry = partial(entry_of, reader_of_solved())
            tied = {name for knot in knots for name in knot.positions}
            undecided = [name for name in undecided if name not in tied and entry(name) == OPEN_ENTRY]
            fresh = list(new_knots(undecided, entry, tried))
            if not fresh:
                break
            knots += fresh
    return knots[len(known) :]


def certificate_text(knots: list[Knot]) -> str:
    """Return JSON with a line for each field and each strategy."""
    text = json.dumps({"version": 1, "knots": [knot._asdict() for knot in knots]}, separators=(",", ":"))
    for field in Knot._fields:
        text = text.replace(f'"{field}":', f'\n"{field}":')
    return text.replace("]],[[", "]],\n[[") + "\n"
