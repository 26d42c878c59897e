"""Mating problems: the library's call, and what it answers."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from .board import Board
from .moves import Move
from .searching.control import SearchControl
from .variant import get_variant

__all__ = ["MateResult", "solve_mate"]

DEFAULT_MATE_MEGABYTES = 256


class MateResult(NamedTuple):
    """What is known of a mating problem. "mate" and "nomate" are proofs. `time` is in milliseconds."""

    status: Literal["mate", "nomate", "unknown"]
    pv: tuple[Move, ...] = ()
    """The mating line, which is legal to its end. It is empty unless `status` is "mate"."""
    nodes: int = 0
    time: float = 0
    is_shortest: bool = False
    """It is also proven that no mate is quicker."""


class MateRequest(NamedTuple):
    """The checked arguments of `solve_mate`, as a game's solver gets them. `control` holds the time limit."""

    board: Board
    nodes: int | None
    hash_megabytes: int
    shorten: bool
    omit_futile: bool
    report: Callable[[MateResult], None]
    progress: Callable[[MateResult], None]
    control: SearchControl


def solve_mate(
    board: Board,
    *,
    movetime: float | None = None,
    nodes: int | None = None,
    hash_megabytes: int = DEFAULT_MATE_MEGABYTES,
    shorten: bool = True,
    omit_futile: bool = False,
    report: Callable[[MateResult], None] | None = None,
    progress: Callable[[MateResult], None] | None = None,
    control: SearchControl | None = None,
) -> MateResult:
    """Look for a mate in which every move of the side to move is a check.

    `movetime` (milliseconds), `nodes` and `control` end the work early; a mate that is known by then is returned.
    `report` gets the first proof and then each better line, unless `shorten` is false. `progress` gets what is known
    about once a second. `omit_futile` leaves futile interpositions out of the line and of its length.
    Raise ValueError for a game without mating problems, and MemoryError if there is no room for the table.
    """
    if not isinstance(board, Board):
        raise TypeError(f"a mating problem is a Board, not {type(board).__name__}")
    if not isinstance(hash_megabytes, int) or hash_megabytes < 1:
        raise ValueError("hash_megabytes is a whole number, at least 1")
    for name, limit in (("movetime", movetime), ("nodes", nodes)):
        if limit is not None and not limit >= 0:
            raise ValueError(f"{name} is a number, at least 0")
    control = control or SearchControl()
    control._plan(movetime, None, overhead=0)
    callbacks = report or (lambda _: None), progress or (lambda _: None)
    request = MateRequest(board, nodes, hash_megabytes, shorten, omit_futile, *callbacks, control)
    return get_variant(board.variant).solve_mate(request)
