"""Between a record's lines and the page's tree: a list of nodes, each of which names its parent. The root is node 0."""

from collections.abc import Iterator

from henka.engine import Board
from henka.engine.records import Line, Record
from henka.engine.records.record import forks_of

from ..answers import Json, RequestError
from ..board.moves import play_and_note
from ..questions import field, number
from .remarks import read_comment, read_remarks, write_comment, write_remarks

MOST_MOVES = 10_000
_DEEPEST = 90  # a record's readers go a little deeper


def describe_tree(record: Record) -> Json:
    """Return the `nodes`, each with its move's note, the index of the main line's `end`, and the root's `remarks`."""
    board = Board(record.variant, record.start)
    root = read_comment(record.comment)
    nodes: list[Json] = []

    def add_line(line: Line, parent: int, lead: str) -> int:
        parents = [parent]
        for ply in line.plies:
            _check_size(len(nodes) + 1)
            note = play_and_note(board, board.parse_move(ply.move))
            nodes.append(note | {"parent": parents[-1], "remarks": read_remarks(ply)})
            parents.append(len(nodes))
        if line.plies:
            _join_comment(nodes[parents[1] - 1]["remarks"], before=lead)
        _join_comment(nodes[parents[-1] - 1]["remarks"] if parents[-1] else root, after=line.ending.comment)
        for length, fork in reversed(list(enumerate(forks_of(line)))):
            for variation in fork.variations:
                add_line(variation, parents[length], variation.comment)
            if length:
                board.pop()
        return parents[-1]

    end = add_line(record, 0, "")
    return {"nodes": nodes, "end": end, "remarks": root}


def _join_comment(remarks: Json, before: str = "", after: str = "") -> None:
    if before or after:
        remarks["comment"] = "\n".join(filter(None, [before, remarks.get("comment"), after]))


def _check_size(moves: int) -> None:
    if moves > MOST_MOVES:
        raise RequestError(f"the page takes {MOST_MOVES:,} moves in a game, its variations included", 413)


class Tree:
    """The page's tree, checked as it is turned into lines."""

    def __init__(self, game: Json, with_commands: bool) -> None:
        self._nodes: list[Json] = [game, *field(game, "nodes", list)]
        self._with_commands = with_commands
        _check_size(len(self._nodes) - 1)
        self._children: list[list[int]] = [[] for _ in self._nodes]
        for index, node in enumerate(self._nodes[1:], 1):
            self._children[number(node, "parent", 0, index - 1)].append(index)

    def fill(self, record: Record, end: int | None) -> None:
        """The main line goes to `end`, or else along every node's first child."""
        record.comment = write_comment(self._remarks(0), self._with_commands)
        path = list(self._first_children(0)) if end is None else list(self._ancestry(end))[::-1]
        self._fill_line(record, path, Board(record.variant, record.start), depth=0)

    def _fill_line(self, line: Line, path: list[int], board: Board, depth: int) -> None:
        if depth > _DEEPEST:
            raise RequestError(f"variations may be nested {_DEEPEST} deep")
        for index in path:
            try:
                move = board.parse_move(field(self._nodes[index], "usi", str))
                ply = write_remarks(move.usi(), self._remarks(index), self._with_commands)
                # The siblings of a variation's first move are its parent line's to hold.
                if line.plies or not depth:
                    siblings = [each for each in self._children[self._nodes[index]["parent"]] if each != index]
                    ply.variations = self._variations(siblings, board, depth)
                board.push(move)
            except ValueError as error:
                raise RequestError(f"move {len(board.move_stack) + 1}: {error}") from None
            line.plies.append(ply)
        line.ending.variations = self._variations(self._children[path[-1] if path else 0], board, depth)
        for _ in path:
            board.pop()

    def _variations(self, firsts: list[int], board: Board, depth: int) -> list[Line]:
        lines = [Line() for _ in firsts]
        for line, first in zip(lines, firsts, strict=True):
            self._fill_line(line, [first, *self._first_children(first)], board, depth + 1)
        return lines

    def _first_children(self, index: int) -> Iterator[int]:
        while self._children[index]:
            index = self._children[index][0]
            yield index

    def _ancestry(self, index: int) -> Iterator[int]:
        while index:
            yield index
            index = self._nodes[index]["parent"]

    def _remarks(self, index: int) -> Json:
        return field(self._nodes[index], "remarks", dict, {})
