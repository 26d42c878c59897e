"""Grows a record's tree as a reader meets its moves, and checks each move and each limit on the way."""

from enum import Flag, auto

from ..core.constants import MAX_GAME_PLIES
from .composed import open_board
from .errors import LimitError
from .record import UNFINISHED, Ending, Line, Ply, Record

MAX_MOVES = 200_000
MAX_DEPTH = 100


class EnoughMoves(Exception):
    """The main line has as many moves as were asked for."""

    def __init__(self, record: Record) -> None:
        self.record = record


class Plus(Flag):
    """What `+` means after an algebraic move. A meaning that is only on trial must fit every move."""

    UNKNOWN = 0
    PROMOTION = auto()
    CHECK = auto()
    ON_TRIAL = auto()


class Builder:
    """`board` always stands at the end of `line`, the line that is growing."""

    def __init__(self, variant: str, start: str, wanted_plies: int | None) -> None:
        self.board, sfen = open_board(variant, start)
        self.record = Record(variant=variant, start=sfen)
        self.line: Line = self.record
        self.size = 0  # moves and variations
        self.length = 0  # the moves from the first position to the board's
        self.latest: Ply | Ending | None = None  # what a time or a comment that comes now belongs to
        self.has_ended = False
        self.plus = Plus.UNKNOWN
        self._wanted_plies = wanted_plies
        self._base = 0  # the moves before `line`
        self._parents: list[tuple[Line, int]] = []
        self._forks: set[tuple[int, int]] = set()
        self._ended: set[int] = set()
        # Joined at the end, since adding to a long comment again and again would take quadratic time.
        self._comments: dict[int, tuple[Line | Ply | Ending, list[str]]] = {}

    @property
    def depth(self) -> int:
        """How many variations are open."""
        return len(self._parents)

    def expect_move(self) -> None:
        """Call before reading a move, so that a reader who wants no more is not told of faults in it."""
        if self._wanted_plies is not None and len(self.record.plies) >= self._wanted_plies and not self._parents:
            raise EnoughMoves(self.finish())
        if self.has_ended:
            raise ValueError("a move follows the end of the game")
        if self.length >= MAX_GAME_PLIES:
            raise LimitError(f"a game holds at most {MAX_GAME_PLIES} plies")
        if self.size >= MAX_MOVES:
            raise _too_large()

    def play(self, move: str) -> Ply:
        """Play a move, which must be in USI's spelling."""
        self.board.push(move)
        self.length += 1
        self.size += 1
        self.latest = ply = Ply(move)
        self.line.plies.append(ply)
        return ply

    def comment(self, text: str) -> None:
        owner = self.latest or self.line
        self._comments.setdefault(id(owner), (owner, []))[1].append(text)

    def end(self, result: str, reason: str) -> None:
        self.line.ending.result, self.line.ending.reason = result, reason
        self.latest, self.has_ended = self.line.ending, True
        self._ended.add(id(self.line))

    def branch(self) -> None:
        """Begin a variation on the latest move."""
        if not self.line.plies:
            raise ValueError("a variation comes before any move")
        self._open_variation(self.length - 1)

    def mark_fork(self, length: int) -> None:
        """Note the record's sign that a variation will leave the open line after so many moves."""
        self._forks.add((id(self.line), length))

    def branch_back(self, length: int) -> bool:
        """Leave the open line for good, and begin a variation after so many moves. Tell whether a line reaches so far.

        It leaves the open line or one of its parents: the latest that has the sign, or else that has a move there.
        """
        self.close_line()
        lines = [*self._parents, (self.line, self._base)]
        claims = [
            ((id(line), length) in self._forks, length < base + len(line.plies) or id(line) in self._ended, depth)
            for depth, (line, base) in enumerate(lines)
            if base <= length <= base + len(line.plies)
        ]
        if not claims:
            return False
        depth = max(claims)[2]
        self._forks.discard((id(lines[depth][0]), length))
        while self.depth > depth or (self._parents and length == self._base):
            self._rewind(min(self.length, self._base))
            self.line, self._base = self._parents.pop()
        for ply in self.line.plies[self.length - self._base : length - self._base]:
            self.board.push(ply.move)
            self.length += 1
            self.size += 1
        self._open_variation(length)
        return True

    def last_move(self) -> str:
        """Return the move that led to the board, if any did."""
        for line, base in ((self.line, self._base), *reversed(self._parents)):
            if self.length > base:
                return line.plies[self.length - base - 1].move
        return ""

    def resume(self) -> None:
        """Close a variation that `branch` began, and go on with its parent."""
        self.close_line()
        self._rewind(self._base)
        self.line, self._base = self._parents.pop()
        self.board.push(self.line.plies[-1].move)
        self.length += 1
        self.latest, self.has_ended = self.line.plies[-1], False

    def close_line(self) -> None:
        """Let the rules say what the record leaves out."""
        ending = self.line.ending
        if not (outcome := self.board.outcome()):
            return
        # KIF and CSA call a perpetual check a foul, like any other.
        is_vague = not ending.reason or (ending.reason, outcome.reason) == ("illegal-move", "perpetual-check")
        if is_vague and ending.result in (UNFINISHED, outcome.result()):
            ending.result, ending.reason = outcome.result(), outcome.reason

    def finish(self) -> Record:
        self.close_line()
        for owner, lines in self._comments.values():
            owner.comment = "\n".join(lines).strip("\n")
        return self.record

    def _open_variation(self, length: int) -> None:
        if self.depth >= MAX_DEPTH:
            raise LimitError(f"variations may be nested {MAX_DEPTH} deep, and these go deeper")
        if self.size >= MAX_MOVES:
            raise _too_large()
        self.size += 1
        self._rewind(length)
        plies, index, variation = self.line.plies, length - self._base, Line()
        (plies[index] if index < len(plies) else self.line.ending).variations.append(variation)
        self._parents.append((self.line, self._base))
        self.line, self._base, self.latest, self.has_ended = variation, length, None, False

    def _rewind(self, length: int) -> None:
        for _ in range(self.length - length):
            self.board.pop()
        self.length = length


def _too_large() -> LimitError:
    return LimitError(f"a game may hold {MAX_MOVES:,} moves and variations, and this one has more")
