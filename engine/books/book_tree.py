"""Grows a book from searches: always the positions that its games are likeliest to reach."""

import math
from collections import defaultdict
from statistics import median
from typing import NamedTuple

from ..board import Board
from ..variant import get_variant
from .book_format import BookMove
from .symmetry import Symmetry

__all__: list[str] = []


class _Stage(NamedTuple):
    effort: int
    """A multiple of the nodes."""
    width: int
    """The moves that are scored, which are also those expected of the opponent."""
    choices: int
    """The most of them that are played."""
    margin_share: float


# By ply; the last serves all later ones. Variety is bought with the first moves, where the least is at stake.
_STAGES = (
    _Stage(32, 20, 20, 1),
    _Stage(8, 20, 20, 1),
    _Stage(2, 16, 16, 1),
    _Stage(1, 10, 10, 1),
    _Stage(1, 5, 4, 0.4),
    _Stage(1, 5, 4, 0.4),
    _Stage(1, 4, 2, 0.15),
)
# The opponent is taken to be e times less likely to play a move for every so many centipawns that it loses.
_OPPONENTS_TEMPERATURE = 32
# A position with the opponent to move only leads to those in which the book can help.
_OPPONENTS_TURN_WORTH = 0.25
_SMALLEST_ROUND = 16
_GROWTH_PER_ROUND = 1 / 6


class Task(NamedTuple):
    """A search that the book needs."""

    position: str
    effort: int
    width: int


class _Node(NamedTuple):
    position: str
    moves: list[BookMove]
    children: list[int | None]
    """For each move, the key of its position, or None if it ends the game."""


class BookTree:
    """It grows in rounds, and the same searches always give the same tree, whatever their order within a round."""

    def __init__(self, root: Board, plies: int, margin: int) -> None:
        self._variant, self._root, self._plies, self._margin = root.variant, root.sfen(), plies, margin
        mirror = Symmetry(get_variant(root.variant), swaps_sides=False)
        # From a symmetric start, one search serves a position and its mirror image.
        self._mirror = mirror if mirror.fixes(self._root) else None
        self._root_key = root.key
        self._nodes: dict[int, _Node] = {}

    def __len__(self) -> int:
        return len(self._nodes)

    def add(self, position: str, moves: list[BookMove]) -> None:
        """Note a task's answer. Raise ValueError if a move is illegal."""
        board = Board(self._variant, position)
        image = Board(self._variant, self._mirror.position(position)) if self._mirror else None
        children: list[int | None] = []
        for entry in moves:
            board.push(entry.move)
            key = board.key
            if image and self._mirror:
                image.push(self._mirror.move(entry.move))
                key = min(key, image.key)
                image.pop()
            children.append(None if board.outcome() or board.can_declare() else key)
            board.pop()
        self._nodes[min(board.key, (image or board).key)] = _Node(position, moves, children)

    def next_round(self) -> list[Task]:
        """Return the searches to do next, the most needed first. There are none when the book is complete."""
        if not self._nodes:
            return [_task(self._root, 0)]
        levels = self._levels()
        scores = self._backed_up(levels)
        # For each position, the chance of reaching it if the book has the move there, and if its opponent has.
        reach: dict[int, list[float]] = defaultdict(lambda: [0.0, 0.0], {self._root_key: [1.0, 1.0]})
        unsearched: dict[int, tuple[str, str, int]] = {}
        for ply, level in enumerate(levels[: self._plies - 1]):
            for key in level:
                node, (as_book, as_opponent) = self._nodes[key], reach[key]
                playable = self._playable(scores[key], ply)
                odds = [math.exp((score - max(scores[key])) / _OPPONENTS_TEMPERATURE) for score in scores[key]]
                for entry, child, is_playable, odd in zip(node.moves, node.children, playable, odds, strict=True):
                    if child is not None:
                        reach[child][0] += as_opponent * odd / sum(odds)
                        reach[child][1] += as_book * is_playable / sum(playable)
                        if child not in self._nodes:
                            unsearched.setdefault(child, (node.position, entry.move, ply + 1))
        ranked = sorted(unsearched, key=lambda key: -reach[key][0] - _OPPONENTS_TURN_WORTH * reach[key][1])
        tasks = []
        for key in ranked[: max(_SMALLEST_ROUND, int(len(self) * _GROWTH_PER_ROUND))]:
            position, move, ply = unsearched[key]
            board = Board(self._variant, position)
            board.push(move)
            tasks.append(_task(board.sfen(), ply))
        return tasks

    def positions(self) -> dict[str, list[BookMove]]:
        """Return the book: for each position, only the moves that are to be played."""
        levels = self._levels()
        scores = self._backed_up(levels)
        book = {}
        for ply, level in enumerate(levels):
            for key in level:
                node = self._nodes[key]
                rows = zip(node.moves, scores[key], self._playable(scores[key], ply), strict=True)
                moves = [entry._replace(score=score) for entry, score, is_playable in rows if is_playable]
                moves.sort(key=lambda entry: -entry.score)
                if self._mirror:
                    book[self._mirror.position(node.position)] = list(map(self._mirror.book_move, moves))
                book[node.position] = moves
        return book

    def _playable(self, scores: list[int], ply: int) -> list[bool]:
        stage = _stage(ply)
        least = max(max(scores) - self._margin * stage.margin_share, min(sorted(scores)[-stage.choices :]))
        return [score >= least for score in scores]

    def _levels(self) -> list[list[int]]:
        """Return the searched positions by their least distance from the root."""
        levels, seen = [], set()
        level = [self._root_key]
        while level:
            levels.append(level)
            seen.update(level)
            children = (child for key in level for child in self._nodes[key].children if child is not None)
            level = [child for child in dict.fromkeys(children) if child in self._nodes and child not in seen]
        return levels

    def _backed_up(self, levels: list[list[int]]) -> dict[int, list[int]]:
        """Return each move's score, averaged with the best reply's where that is known.

        Every search favours its mover, so plain negamax would punish a move for having been looked into. The usual
        disagreement between a ply and the next is taken out first.
        """
        scores: dict[int, list[int]] = {}
        replies: dict[int | None, int] = {}
        for level in reversed(levels):
            edges = {key: list(zip(self._nodes[key].moves, self._nodes[key].children, strict=True)) for key in level}
            gaps = [entry.score + replies[child] for key in level for entry, child in edges[key] if child in replies]
            optimism = median(gaps) if gaps else 0
            for key in level:
                scores[key] = [
                    round((entry.score + optimism - replies[child]) / 2) if child in replies else entry.score
                    for entry, child in edges[key]
                ]
            replies = {key: max(scores[key]) for key in level}
        return scores


def _stage(ply: int) -> _Stage:
    return _STAGES[min(ply, len(_STAGES) - 1)]


def _task(position: str, ply: int) -> Task:
    return Task(position, _stage(ply).effort, _stage(ply).width)
