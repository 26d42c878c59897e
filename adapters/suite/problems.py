"""Reading a suite: a position on each line, with what an engine must find or count there."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import describe_os_error
from henka.adapters.common.output import STDIN
from henka.engine import Board, Move
from henka.engine.facade import MAX_PERFT_DEPTH
from henka.engine.records import Record, RecordError, read_move, split_records
from henka.engine.records.loading import Warn, load_text, read_stream
from henka.engine.text import quoted

_LONGEST_MATE = 1000
_MOVE = re.compile(r"(?:同\s*|[^\s,])+")  # 同　銀 is one move
_COUNT = re.compile(r"[0-9]{1,20}|[0-9]{1,3}(?:,[0-9]{3}){1,6}")


@dataclass(frozen=True)
class Problem:
    source: str
    line: int
    name: str
    board: Board
    best: tuple[Move, ...]
    avoid: tuple[Move, ...]
    mate: int | None
    """In moves of the side that mates."""
    counts: dict[int, int]
    """Perft's, by depth."""

    @property
    def needs_search(self) -> bool:
        return bool(self.best or self.avoid or self.mate)


def read_suite(name: str, variant: str, encoding: str | None, warn: Warn) -> list[Problem]:
    """Read it all before any is tried, so that a slip on the last line shows at once."""
    source = "stdin" if name == STDIN else name
    try:
        decoding = encoding, warn
        text = read_stream(sys.stdin.buffer, source, *decoding) if name == STDIN else load_text(Path(name), *decoding)
        problems = list(_read_lines(text, source, variant))
    except OSError as error:
        raise UsageError(f"cannot read {describe_os_error(error)}") from None
    except RecordError as error:
        raise UsageError(str(error)) from None
    if not problems:
        raise UsageError(f"{source} holds no position")
    return problems


def _read_lines(text: str, source: str, variant: str) -> Iterator[Problem]:
    for line in split_records(text, source, join_lines=False):
        record = line.read(variant)
        try:
            yield _problem(record, source, line.line)
        except ValueError as error:
            raise RecordError(str(error), line.line, source) from None


def _problem(record: Record, source: str, line: int) -> Problem:
    board, operations = record.board(), record.operations
    counts = {int(opcode[1:]): opcode for opcode in operations if re.fullmatch(r"D\d{1,9}", opcode)}
    if counts and max(counts) > MAX_PERFT_DEPTH:
        raise ValueError(f"a perft depth is at most {MAX_PERFT_DEPTH}")
    problem = Problem(
        source,
        line,
        operations.get("id", ""),
        board,
        best=_moves(board, "bm", operations),
        avoid=_moves(board, "am", operations),
        mate=_number("dm", operations) if "dm" in operations else None,
        counts={depth: _number(counts[depth], operations) for depth in sorted(counts)},
    )
    if problem.mate is not None and not 1 <= problem.mate <= _LONGEST_MATE:
        raise ValueError(f"dm is from 1 to {_LONGEST_MATE} moves, not {problem.mate}")
    if not (problem.needs_search or problem.counts):
        raise ValueError("nothing to test: expected bm, am, dm or a perft count such as ;D1 30")
    if problem.needs_search and board.outcome():
        raise ValueError("the game is over, so there is no move to find")
    if both := set(problem.best) & set(problem.avoid):
        raise ValueError(f"{both.pop()} is under both bm and am")
    return problem


def _moves(board: Board, opcode: str, operations: dict[str, str]) -> tuple[Move, ...]:
    if opcode not in operations:
        return ()
    words = _MOVE.findall(operations[opcode])
    if not words:
        raise ValueError(f"{opcode} names no move")
    try:
        return tuple(read_move(board, word.rstrip("!?#")) for word in words)
    except ValueError as error:
        raise ValueError(f"{opcode}: {error}") from None


def _number(opcode: str, operations: dict[str, str]) -> int:
    if not _COUNT.fullmatch(operations[opcode]):
        raise ValueError(f"{opcode} needs a whole number, not {quoted(operations[opcode])}")
    return int(operations[opcode].replace(",", ""))
