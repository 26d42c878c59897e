"""Asking an engine for `go perft`, and finding the move in which its count goes wrong."""

import re
from time import perf_counter
from typing import NamedTuple

from henka.adapters.common.text import excerpt
from henka.adapters.engines.client import EngineClient
from henka.adapters.engines.game import Game
from henka.engine import Board

from .findings import Absence, Failure

_TOTAL = re.compile(r"(?:nodes searched|total nodes|nodes|total)\s*[:=]?\s*(\d[\d,]{0,30})", re.IGNORECASE)
_BRANCH = re.compile(r"([1-9a-zA-Z][1-9a-z*@]\w\w\S?)\s*:\s*(\d{1,30})")
_SEARCH = re.compile(r"bestmove\b|info\b(?!\s+string).*\bscore\b")
_MOST_MOVES = 2000
_MOVES_NAMED = 5


class Count(NamedTuple):
    total: int
    branches: dict[str, int]
    """By first move. Empty if the engine gives only the total."""


def ask_perft(client: EngineClient, board: Board, depth: int, patience: float) -> Count | None:
    """Return None if the engine searches instead, or is silent for `patience` seconds between two moves."""
    if client.dialect.keeps_game:
        raise Absence(f"cannot be asked for perft in {client.dialect.title}")
    client.send(*client.dialect.position(Game.of(board)), f"go perft {depth}")
    branches: dict[str, int] = {}
    deadline = perf_counter() + patience
    while (raw := client.process.read_line(deadline)) is not None:
        line = raw.decode(errors="replace").strip()
        if _SEARCH.match(line):
            break
        line = line.removeprefix("info string ")
        if total := _TOTAL.match(line):
            return Count(int(total[1].replace(",", "")), branches)
        if (branch := _BRANCH.fullmatch(line)) and branch[1] not in branches and len(branches) < _MOST_MOVES:
            branches[branch[1]] = int(branch[2])
            deadline = perf_counter() + patience
        if client.process.heard_at > deadline:
            break
    return None


def require_perft(client: EngineClient, variant: str, patience: float) -> None:
    """After an `Absence` the engine may still be searching."""
    if ask_perft(client, Board(variant), 1, patience) is None:
        raise Absence("does not answer go perft 1 with Nodes searched: N")


def compare_perft(client: EngineClient, board: Board, depth: int, patience: float) -> None:
    """Raise a `Failure` that names the deepest position known to be at fault."""
    count = ask_perft(client, board, depth, patience)
    where = client.dialect.spell_board(board)
    if count is None:
        raise Failure(f"did not finish go perft {depth} in {where}")
    board = board.copy()
    ours = {}
    for move in board.legal_moves:
        board.push(move)
        ours[client.dialect.spell_move(move)] = board.perft(depth - 1)
        board.pop()
    if count.branches:
        extra, missing = sorted(count.branches.keys() - ours), sorted(ours.keys() - count.branches)
        faults = [f"allows the illegal {_named(extra)}"] if extra else []
        faults += [f"misses {_named(missing)}"] if missing else []
        if faults:
            raise Failure(f"{' and '.join(faults)} in {where}")
        for text, nodes in count.branches.items():
            if nodes != ours[text] and depth > 1:
                board.push(text)
                compare_perft(client, board, depth - 1, patience)
                raise Failure(f"perft {depth} counts {nodes:,} after {text}, not {ours[text]:,}, in {where}")
    if count.total != sum(ours.values()):
        raise Failure(f"perft {depth} counts {count.total:,}, not {sum(ours.values()):,}, in {where}")


def _named(moves: list[str]) -> str:
    more = f" and {len(moves) - _MOVES_NAMED} more" if len(moves) > _MOVES_NAMED else ""
    return excerpt(" ".join(moves[:_MOVES_NAMED])) + more
