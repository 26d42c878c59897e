"""Between a record's lines and the page's tree: a list of nodes, each of which names its parent. The root is node 0.

What a line has beyond its moves is among their remarks: its `lead` comment on the first, and its `close` on the last.
A variation without moves is one of the `stops` of the node that it follows.
"""

from collections.abc import Iterator

from henka.engine import Board, Side
from henka.engine.records import Ending, Line, Record
from henka.engine.records.record import RESULTS, UNFINISHED, forks_of

from ..answers import Json, RequestError
from ..board.moves import play_and_note
from ..questions import field, number
from .remarks import milliseconds, read_comment, read_remarks, write_comment, write_remarks

MOST_MOVES = 10_000
_DEEPEST = 90  # a record's readers go a little deeper


def describe_tree(record: Record, close: Ending, ends_at_root: bool) -> Json:
    """Return the `nodes`, each with its move's note, the index of the main line's `end`, and the root's `remarks`.

    `close` is as much of the main line's ending as the game's heading does not tell.
    """
    board = Board(record.variant, record.start)
    nodes: list[Json] = [{"remarks": read_comment(record.comment, Side(1 - board.turn))}]

    def add_line(line: Line, parent: int) -> int:
        parents = [parent]
        for ply in line.plies:
            _check_size(len(nodes))
            remarks = read_remarks(ply, board.turn)
            nodes.append(play_and_note(board, board.parse_move(ply.move)) | {"parent": parents[-1], "remarks": remarks})
            parents.append(len(nodes) - 1)
        for length, fork in reversed(list(enumerate(forks_of(line)))):
            for place, variation in enumerate(fork.variations):
                add_variation(variation, parents[length], place)
            if length:
                board.pop()
        return parents[-1]

    def add_variation(line: Line, parent: int, place: int) -> None:
        first, last = len(nodes), add_line(line, parent)
        lead, ending = {"lead": line.comment} if line.comment else {}, _describe_ending(line.ending)
        if not line.plies:
            nodes[parent]["remarks"].setdefault("stops", []).append(lead | {"place": place, "close": ending})
            return
        nodes[first]["remarks"] |= lead
        if ending or line.ending.variations:
            nodes[last]["remarks"]["close"] = ending

    end = add_line(record, 0) * (not ends_at_root)
    if ending := _describe_ending(close):
        nodes[end]["remarks"]["close"] = ending
    return {"nodes": nodes[1:], "end": end, "remarks": nodes[0]["remarks"]}


def _describe_ending(ending: Ending) -> Json:
    plain = Ending()
    names = ("result", "reason", "comment", "time")
    return {name: getattr(ending, name) for name in names if getattr(ending, name) != getattr(plain, name)}


def _ending(remarks: Json) -> Ending:
    close = field(remarks, "close", dict, {})
    if (result := field(close, "result", str, UNFINISHED)) not in RESULTS:
        raise RequestError(f"the request's result is not one of {', '.join(RESULTS)}")
    reason, comment = field(close, "reason", str, ""), field(close, "comment", str, "")
    return Ending(result, reason, comment=comment, time=milliseconds(close, "time"))


def _check_size(moves: int) -> None:
    if moves > MOST_MOVES:
        raise RequestError(f"the page takes {MOST_MOVES:,} moves in a game, its variations included", 413)


class Tree:
    """The page's tree, checked as it is turned into lines."""

    def __init__(self, game: Json) -> None:
        self._nodes: list[Json] = [game, *field(game, "nodes", list)]
        _check_size(len(self._nodes) - 1)
        self._children: list[list[int]] = [[] for _ in self._nodes]
        for index, node in enumerate(self._nodes[1:], 1):
            self._children[number(node, "parent", 0, index - 1)].append(index)

    def fill(self, record: Record, end: int | None) -> None:
        """The main line goes to `end`, or else along every node's first child."""
        board = Board(record.variant, record.start)
        record.comment = write_comment(self._remarks(0), Side(1 - board.turn))
        path = list(self._line_from(0))[1:] if end is None else list(self._ancestry(end))[::-1]
        self._fill_line(record, path, board, depth=0)

    def _fill_line(self, line: Line, path: list[int], board: Board, depth: int) -> None:
        if depth > _DEEPEST:
            raise RequestError(f"variations may be nested {_DEEPEST} deep")
        for index in path:
            remarks = self._remarks(index)
            try:
                move = board.parse_move(field(self._nodes[index], "usi", str))
                ply, lead = write_remarks(move.usi(), remarks, board.turn), field(remarks, "lead", str, "")
                if depth and not line.plies:  # its siblings are the parent line's to hold
                    line.comment = lead
                else:
                    ply.comment = "\n".join(filter(None, [ply.comment, lead]))
                    ply.variations = self._variations(self._nodes[index]["parent"], index, board, depth)
                board.push(move)
            except ValueError as error:
                raise RequestError(f"move {len(board.move_stack) + 1}: {error}") from None
            line.plies.append(ply)
        last = path[-1] if path else 0
        line.ending = _ending(self._remarks(last if depth or "close" in self._remarks(last) else 0))
        line.ending.variations = self._variations(last, None, board, depth)
        for _ in path:
            board.pop()

    def _variations(self, parent: int, played: int | None, board: Board, depth: int) -> list[Line]:
        lines = []
        for first in self._children[parent]:
            if first != played:
                lines.append(Line())
                self._fill_line(lines[-1], list(self._line_from(first)), board, depth + 1)
        for stop in field(self._remarks(parent), "stops", list, []):
            line = Line(comment=field(stop, "lead", str, ""), ending=_ending(stop))
            lines.insert(number(stop, "place", 0, MOST_MOVES), line)
        return lines

    def _line_from(self, index: int) -> Iterator[int]:
        yield index
        while self._children[index] and not (index and "close" in self._remarks(index)):
            index = self._children[index][0]
            yield index

    def _ancestry(self, index: int) -> Iterator[int]:
        while index:
            yield index
            index = self._nodes[index]["parent"]

    def _remarks(self, index: int) -> Json:
        return field(self._nodes[index], "remarks", dict, {})
