"""What Henka's own protocols and commands need beyond the public library. Private: it may change in any release."""

import contextlib
from collections.abc import Callable, Iterator

from .board import QUICK_PERFT_DEPTH, Board
from .core import Signals, Worker
from .core.constants import MAX_DEPTH, MAX_GAME_PLIES, MAX_HASH_MEGABYTES, MAX_PERFT_DEPTH
from .errors import TablebaseError
from .mate import MateResult, solve_mate
from .moves import Move
from .network import USUAL_LEAD, LoadedNetwork
from .searching.analysis import Analysis, Limits, Score, core_score
from .searching.bench import bench_searches
from .searching.chances import winning_chance, wins_draws_losses
from .searching.control import SearchControl
from .searching.deepening import Request, TablebasePlayer
from .searching.searcher import DEFAULT_HASH_MEGABYTES, MAX_THREADS, Searcher
from .searching.timing import DEFAULT_OVERHEAD, PrepaidClock, budget_for_move
from .variant import get_variant

TYPE_CHECKING = False
if TYPE_CHECKING:
    from random import Random

__all__ = [
    "DEFAULT_HASH_MEGABYTES",
    "DEFAULT_OVERHEAD",
    "FULL_STRENGTH",
    "MAX_DEPTH",
    "MAX_GAME_PLIES",
    "MAX_HASH_MEGABYTES",
    "MAX_PERFT_DEPTH",
    "MAX_THREADS",
    "Engine",
    "PrepaidClock",
    "bench_searches",
    "core_score",
    "divide",
]

FULL_STRENGTH = 20


class Engine(Searcher):
    """A Searcher that also plays from tablebases and at lower levels, and solves mating problems.

    Attributes:
        skill_level: from 0 to FULL_STRENGTH.
        most_depth, most_nodes: cap every search; 0 for no cap.
        omits_futile: whether a mating line leaves out futile interpositions.
        best_drawn_from: the best score among the moves from which the last search drew its own, if it drew one.
    """

    def __init__(self, hash_megabytes: int = DEFAULT_HASH_MEGABYTES) -> None:
        super().__init__(hash_megabytes)
        self.on_tablebase_fault: Callable[[TablebaseError], None] = lambda _: None
        """Hears why a tablebase cannot serve, each time that the ordinary search stands in for it."""
        self.skill_level = FULL_STRENGTH
        self.most_depth = 0
        self.most_nodes = 0
        self.omits_futile = False
        self.best_drawn_from: Score | None = None
        self.use_tablebase("")
        self.seed(0)

    def seed(self, number: int) -> None:
        """Fix all that is drawn by lot from now on. 0 leaves it to chance."""
        self._seed = number
        self._dice: Random | None = None

    def dice(self) -> "Random":
        import random

        self._dice = self._dice or random.Random(self._seed or None)
        return self._dice

    def use_tablebase(self, folder: str | None) -> None:
        """None is no tablebase, and an empty name the one in the user's cache."""
        self.tablebase_folder = folder
        self._tablebase_players: dict[str, TablebasePlayer] = {}

    @property
    def chosen_network(self) -> LoadedNetwork | None:
        return self._chosen_network

    def prepare(self, variant: str, *, is_idle: bool) -> None:
        """Do now what would otherwise delay the first search."""
        if is_idle and self._variant is None:
            self.clear()
        self._loaded_network(variant)
        with contextlib.suppress(TablebaseError):
            if is_idle and (player := self._tablebase_player(variant)):
                player.prepare()

    def _clear(self) -> None:
        super()._clear()
        for player in self._tablebase_players.values():
            player.clear()

    def network_for(self, variant: str) -> LoadedNetwork | None:
        return self._loaded_network(variant)

    def evaluate(self, board: Board) -> int:
        return board._evaluate_by(self._loaded_network(board.variant))

    def wins_draws_losses(self, name: str, score: Score) -> tuple[int, int, int]:
        """In thousandths, for a score of this engine's."""
        network, variant = self._loaded_network(name), get_variant(name)
        lead = USUAL_LEAD if network and network.extras.lead else variant.unscaled_lead
        return wins_draws_losses(winning_chance(score, lead), variant.draw_chance)

    def solve_mate(
        self, board: Board, movetime: float | None, control: SearchControl, report: Callable[[MateResult], None]
    ) -> MateResult:
        """The solver takes as much memory as the transposition table has. `report` also hears of its progress."""

        return solve_mate(
            board,
            movetime=None if movetime is None else budget_for_move(movetime, self.move_overhead).limit,
            nodes=self.most_nodes or None,
            hash_megabytes=self._hash_megabytes,
            omit_futile=self.omits_futile,
            report=report,
            progress=report,
            control=control,
        )

    def _search(
        self, board: Board, limits: Limits, report: Callable[[Analysis], None], control: SearchControl
    ) -> Analysis:
        limits, self.best_drawn_from = _capped(limits, self.most_depth, self.most_nodes), None
        if self.skill_level < FULL_STRENGTH:
            skill = board._variant.skill(self.skill_level)
            limits = _capped(limits, skill.depth, skill.nodes)
        return super()._search(board, limits, report, control)

    def is_capped(self) -> bool:
        """Tell whether every search ends by itself."""
        return bool(self.most_depth or self.most_nodes or self.skill_level < FULL_STRENGTH)

    def _tablebase_player(self, name: str) -> TablebasePlayer | None:
        variant = get_variant(name)
        if variant.has_tablebase and self.tablebase_folder is not None and name not in self._tablebase_players:
            self._tablebase_players[name] = variant.tablebase_player(self.tablebase_folder)
        return self._tablebase_players.get(name)

    def _choose(self, request: Request, workers: list[Worker], helpers_signals: Signals) -> Analysis:
        if self.skill_level < FULL_STRENGTH:
            return self._choose_by_lot(request, workers, helpers_signals)
        try:
            if player := self._tablebase_player(request.board.variant):
                return player.search(request)
        except TablebaseError as fault:
            self.on_tablebase_fault(fault)
        return super()._choose(request, workers, helpers_signals)

    def _choose_by_lot(self, request: Request, workers: list[Worker], helpers_signals: Signals) -> Analysis:
        """Search without the tablebase, which would make every level perfect, and report the chosen line first."""
        skill = request.board._variant.skill(self.skill_level)
        found: dict[int, Analysis] = {}
        request_for_candidates = request._replace(
            multipv=skill.candidates, report=lambda line: found.update({line.multipv: line})
        )
        super()._choose(request_for_candidates, workers, helpers_signals)
        chosen = skill.pick(list(found.values()), self.dice())
        self.best_drawn_from = max((line.score for line in found.values()), key=core_score)
        lines = [chosen, *(line for line in found.values() if line is not chosen)]
        for rank, line in enumerate(lines[: request.multipv], 1):
            request.report(line._replace(multipv=rank))
        return chosen._replace(multipv=1)


def _capped(limits: Limits, depth: int | None, nodes: int | None) -> Limits:
    def least(asked: int | None, cap: int | None) -> int | None:
        return asked if not cap else cap if asked is None else min(asked, cap)

    return limits._replace(depth=least(limits.depth, depth), nodes=least(limits.nodes, nodes))


def divide(board: Board, depth: int, control: SearchControl) -> Iterator[tuple[Move, int | None]]:
    """Yield each legal move with its share of a perft. If `control` is stopped, the last count is None."""
    board = board.copy()
    for move in board.legal_moves:
        board.push(move)
        count = board._game.perft(depth - 1, control._signals)
        board.pop()
        # A quick count is given even to a script that has already asked to stop.
        if depth > QUICK_PERFT_DEPTH and control.is_stopped():
            yield move, None
            return
        yield move, count
