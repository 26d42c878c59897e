"""The lines of `d`, `go perft` and `bench`, which are the same in every protocol."""

from collections.abc import Iterator

from henka.engine import Board, SearchControl
from henka.engine.facade import MAX_PERFT_DEPTH, bench_searches, divide
from henka.engine.variant import get_variant

from .dialects import Dialect
from .session import Session


def describe(session: Session) -> str:
    board = session.board
    lines = [str(board), "", f"Fen: {board.fen()}"]
    if get_variant(board.variant).has_sfen:
        lines.append(f"Sfen: {board.sfen()}")
    outcome = session.outcome()
    lines.append(f"Key: {board.key:016X}")
    lines.append(f"Result: {outcome.result()} {outcome.reason}" if outcome else "Result: none")
    return "\n".join(lines)


def perft_lines(board: Board, depth: int, dialect: Dialect, control: SearchControl) -> Iterator[str]:
    if not 0 <= depth <= MAX_PERFT_DEPTH:
        raise ValueError(f"go perft needs a depth from 0 to {MAX_PERFT_DEPTH}")
    total = 0 if depth else 1
    for move, count in divide(board, depth, control) if depth else ():
        if count is None:
            yield "info string perft stopped"
            return
        yield f"{dialect.move(move)}: {count}"
        total += count
    yield f"\nNodes searched: {total}"


def bench_lines(variant: str, depth: int | None, control: SearchControl) -> Iterator[str]:
    nodes, milliseconds = 0, 0.0
    for board, found in bench_searches(variant, depth, control):
        yield f"{board.sfen()}: {found.move}, {found.nodes} nodes"
        nodes += found.nodes
        milliseconds += found.time
    if control.is_stopped():
        yield "info string bench stopped"
        return
    yield f"Total time (ms) : {round(milliseconds)}"
    yield f"Nodes searched  : {nodes}"
    yield f"Nodes/second    : {round(1000 * nodes / milliseconds)}"
