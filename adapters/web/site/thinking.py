"""Searches on the one thread there is. The site's core calls `sys.on_core_pulse` many times a second, to be stopped."""

import sys
from collections.abc import Callable
from functools import cached_property

from henka.engine import Analysis, Board, Limits, SearchControl, Searcher
from henka.engine.facade import Engine
from henka.engine.review import DEFAULT_NODES, HASH_MEGABYTES, Reviewer

from ..answers import Emit, IsUnwanted
from ..thinking.review import report_review
from ..thinking.search import Search

_A_YEAR_IN_MILLISECONDS = 32e9


def _heeding(poll: Callable[[], bool], control: SearchControl, search: Callable[[], Analysis]) -> Analysis:
    faults: list[Exception] = []

    def on_pulse() -> None:
        try:
            if poll():
                control.stop()
        except Exception as fault:  # the core cannot pass it on
            faults.append(fault)
            control.stop()

    control.stop_after(_A_YEAR_IN_MILLISECONDS)  # the core reads its clock, and so pulses, only under a deadline
    vars(sys)["on_core_pulse"] = on_pulse
    try:
        found = search()
    finally:
        del vars(sys)["on_core_pulse"]
    if faults:
        raise faults[0]
    return found


class InlineHenka:
    def __init__(self) -> None:
        self._skill: int | None = None

    @cached_property
    def _engine(self) -> Engine:
        engine = Engine()
        engine.use_tablebase(None)
        return engine

    def run(self, search: Search) -> Analysis:
        engine, control = self._engine, SearchControl()
        if search.level.skill != self._skill:
            engine.clear()  # or a weak level would remember what a hint has found
        engine.skill_level = self._skill = search.level.skill
        engine.multipv = search.lines
        engine.breaks_stand_offs = any(search.limits)
        engine.prepare(search.board.variant, is_idle=False)
        control.restart_clock()
        board = search.board.copy()
        return _heeding(
            search.poll, control, lambda: engine.search(board, search.limits, report=search.report, control=control)
        )


class _HeedingSearcher(Searcher):
    def __init__(self, poll: Callable[[], bool]) -> None:
        super().__init__(HASH_MEGABYTES)
        self._poll = poll

    def _search(
        self, board: Board, limits: Limits, report: Callable[[Analysis], None], control: SearchControl
    ) -> Analysis:
        search = super()._search
        return _heeding(self._poll, control, lambda: search(board, limits, report, control))


def review(game: Board, emit: Emit, is_unwanted: IsUnwanted) -> None:
    def poll() -> bool:
        if is_unwanted():
            reviewer.stop()
        return False

    reviewer = Reviewer(Limits(nodes=DEFAULT_NODES), engines=[_HeedingSearcher(poll)])
    report_review(reviewer, game, None, emit)
