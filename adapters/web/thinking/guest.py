"""The engine of `henka play --engine`. The command line alone names it: the page only chooses between it and Henka."""

import argparse
from collections.abc import Callable

from henka.adapters.common.arguments import UsageError
from henka.adapters.entrants.flags import names_a_limit, read_engine, read_timeouts
from henka.adapters.entrants.searcher import EngineSearcher
from henka.adapters.match.game.clock import Limit
from henka.engine import VARIANTS, Analysis, Limits, SearchControl

from .engines import EnginePool
from .search import Search


class Guest:
    """`limits` are the user's for a move or a reviewed position, and may be empty."""

    def __init__(self, flags: argparse.Namespace) -> None:
        """Start the engine. It plays the games that it offers, and that of `--variant`."""
        settings, timeouts, variant = read_engine(flags), read_timeouts(flags), flags.variant
        is_named = any(word.startswith("name=") for words in (flags.each, *flags.engine) for word in words)
        limit = settings.limit if names_a_limit(flags) else Limit()
        if limit.has_clock:
            raise UsageError("the page sets the clock; limit --engine by st=, nodes= or depth=")
        self.limits = Limits(limit.depth or None, limit.nodes or None, 1000 * limit.per_move or None)
        self.engines = EnginePool(lambda: GuestProcess(EngineSearcher(settings, timeouts)))
        with self.engines.lend() as engine:
            self.name = settings.name if is_named else engine.searcher.name
            self.variants = [name for name in VARIANTS if engine.searcher.plays(name) or name == variant]
            if not self.variants:
                raise UsageError(f"engine {self.name!r} offers none of {', '.join(VARIANTS)}; name one with --variant")
            engine.searcher.prepare(variant or self.variants[0])  # so that a refused option is told now

    def close(self) -> None:
        self.engines.close()


class GuestProcess:
    def __init__(self, searcher: EngineSearcher) -> None:
        self.searcher = searcher

    def close(self) -> None:
        self.searcher.close()

    def run(self, search: Search) -> Analysis:
        self.searcher.multipv = search.lines
        return self.searcher.search(search.board, search.limits, report=search.report, control=_Polled(search.poll))


class _Polled(SearchControl):
    def __init__(self, poll: Callable[[], bool]) -> None:
        super().__init__()
        self._poll = poll

    def is_stopped(self) -> bool:
        return self._poll()
