"""Judges every move of a game, by search on several threads or by a tablebase."""

import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from ..board import Board
from ..searching.analysis import Analysis, Limits, Score
from ..searching.chances import winning_chance
from ..searching.control import SearchControl
from ..searching.searcher import Searcher
from ..system import HAS_THREADS, usable_cores
from .judgement import DECLARATION, BestLine, Judgement, Prospect, as_integer

if TYPE_CHECKING:
    from ..games.more10.tablebase import Tablebase

DEFAULT_NODES = 200_000
LINE_PLIES = 10
HASH_MEGABYTES = 16
_PATIENCE_SECONDS = 0.1  # on Windows, Ctrl-C does not end a wait without a limit
_CHANCES = {"win": 1.0, "open": 0.5, "loss": 0.0}
_OPEN = Prospect(Score(cp=0), 0.5, "open")
_REPETITION_CENTIPAWNS = 10_000
_Result = TypeVar("_Result")


class _Finding(NamedTuple):
    """For the side to move."""

    score: Score
    line: tuple[str, ...] = ()


class _Stopped(Exception):
    pass


class NoScoreError(Exception):
    """An engine has answered without a score or a move."""


class Engine(Protocol):
    """As much of `Searcher` as a review needs."""

    multipv: int

    def clear(self) -> None: ...
    def search(
        self, board: Board, limits: Limits, *, report: Callable[[Analysis], None], control: SearchControl
    ) -> Analysis: ...


def _own_engine() -> Engine:
    searcher = Searcher(HASH_MEGABYTES)
    searcher.move_overhead = 0
    return searcher


class Reviewer:
    """Reviews one game at a time. Each position gets a fresh search, so the threads change no result."""

    def __init__(
        self,
        limits: Limits,
        threads: int | None = None,
        engines: Sequence[Engine] = (),
        abort: Callable[[], None] = lambda: None,
    ) -> None:
        """`engines` search in place of our own, each on one thread. `stop` calls `abort`, which may end them."""
        self._limits, self._abort = limits, abort
        self._threads = len(engines) or threads or usable_cores()
        self._idle = list(engines)
        self._controls: set[SearchControl] = set()
        self._lock = threading.Lock()
        self._is_stopped = False

    def stop(self) -> None:
        """End this review and any later one. Any thread may call it."""
        with self._lock:
            self._is_stopped = True
            for control in self._controls:
                control.stop()
        self._abort()

    def review(self, game: Board, tablebase: "Tablebase | None" = None) -> Generator[Judgement, None, None]:
        """Yield a judgement for each move on the board's stack, in order. Leaving the loop early stops the reviewer.

        A tablebase raises TablebaseError if a part that it needs is missing or damaged.
        """
        board, moves = game.root(), [move.usi() for move in game.move_stack]
        return self._look_up(board, moves, tablebase) if tablebase else self._search_game(board, moves)

    def best_lines(self, board: Board, count: int, tablebase: "Tablebase | None" = None) -> list[BestLine]:
        """Return the best moves of a position, best first, each with its line. A finished game has none."""
        if board.outcome():
            return []
        if tablebase:
            values = list(_exact_values(board, tablebase).items())[:count]
            return [BestLine(board.turn, value, _best_play(board, move, tablebase)) for move, value in values]
        with ThreadPoolExecutor(1, "review") as pool:
            try:
                findings = _result(pool.submit(self._search_lines, board, count))
            except BaseException:
                self.stop()
                raise
        return [BestLine(board.turn, _prospect(score), line) for score, line in findings]

    def _search_game(self, root: Board, moves: list[str]) -> Generator[Judgement, None, None]:
        variant, start = root.variant, root.sfen()
        findings: list[Future[_Finding]] = [Future() for _ in range(len(moves) + 1)]

        def work(ply: int) -> Judgement | None:
            """Search a position, and judge the move that led to it. The search before has begun, so none waits long."""
            try:
                board = Board(variant, start)
                for move in moves[:ply]:
                    board.push(move)
                findings[ply].set_result(self._search(board, is_played_on=ply < len(moves)))
            except BaseException as error:
                findings[ply].set_exception(error)
                raise
            return self._judge(board, ply - 1, findings[ply - 1].result(), findings[ply].result()) if ply else None

        pool = ThreadPoolExecutor(self._threads, "review")
        plies = range(len(findings) if moves else 0)
        try:
            judgements = map(_result, [pool.submit(work, ply) for ply in plies]) if HAS_THREADS else map(work, plies)
            yield from filter(None, judgements)
        except _Stopped:
            pass
        except BaseException:
            self.stop()
            raise
        finally:
            pool.shutdown(cancel_futures=True)

    def _judge(self, board: Board, ply: int, before: _Finding, after: _Finding) -> Judgement:
        """`board` stands after the move."""
        move = board.pop().usi()
        played = _prospect(_one_ply_earlier(after.score))
        judgement = Judgement(ply, board.turn, move, played, _prospect(before.score), before.line)
        if judgement.best_move == move:
            return judgement._replace(best=played, line=(move, *after.line)[:LINE_PLIES])
        if judgement.mark and judgement.best_move != DECLARATION:
            # The played move was searched a ply further on. Before it is blamed, its rival must pass the same test.
            board.push(judgement.best_move)
            rival = self._search(board)
            best = _prospect(_one_ply_earlier(rival.score))
            if best.chance < judgement.best.chance:
                return judgement._replace(best=best, line=(judgement.best_move, *rival.line)[:LINE_PLIES])
        return judgement

    def _search(self, board: Board, is_played_on: bool = False) -> _Finding:
        """People sometimes play on after a repetition has ended the game."""
        if (outcome := board.outcome()) and not is_played_on:
            if outcome.winner is None:
                return _Finding(Score(cp=0))
            return _Finding(Score(mate=1 if outcome.winner == board.turn else 0))
        return self._search_lines(board, 1)[0]

    def _search_lines(self, board: Board, count: int) -> list[_Finding]:
        with self._lock:
            if self._is_stopped:
                raise _Stopped
            engine = self._idle.pop() if self._idle else _own_engine()
            self._controls.add(control := SearchControl())
        reported: list[Analysis] = []
        try:
            engine.multipv = count
            engine.clear()
            control.restart_clock()
            found = engine.search(board, self._limits, report=reported.append, control=control)
        finally:
            with self._lock:
                self._controls.remove(control)
                self._idle.append(engine)
        if self._is_stopped:
            raise _Stopped
        if found.declares:
            return [_Finding(Score(mate=1) if found.score == Score() else found.score, (DECLARATION,))]
        if found.score == Score() or not (found.pv or board.outcome()):
            raise NoScoreError(f"the engine gave no {'score' if found.pv else 'move'} in {board.sfen()}")
        # A move's latest line counts, if it was among the best at one of the last two depths.
        latest = {each.move: each for each in reported if each.pv and not each.is_lower_bound}
        rivals = [each for move, each in latest.items() if move != found.move and each.depth >= found.depth - 1]
        rivals.sort(key=lambda each: (-each.depth, -as_integer(each.score)))
        lines = [found, *sorted(rivals[: count - 1], key=lambda each: -as_integer(each.score))]
        return [_Finding(each.score, tuple(move.usi() for move in each.pv[:LINE_PLIES])) for each in lines]

    def _look_up(self, board: Board, moves: list[str], tablebase: "Tablebase") -> Generator[Judgement, None, None]:
        """A game's history can hide a value from the tablebase in one position, and not in the next or the one before.

        So what is proven of a position also settles the move that led to it, and a win leaves the opponent only losses.
        """
        values = _exact_values(board, tablebase)
        previous: Prospect | None = None
        for ply, move in enumerate(moves):
            if self._is_stopped or not values:
                return
            side, best_move = board.turn, next(iter(values))
            played, best = values[move], values[best_move]
            board.push(move)
            values = _exact_values(board, tablebase)
            board.pop()
            if played == _OPEN and (reply := next(iter(values.values()), _OPEN)) != _OPEN:
                played = _reversed(reply, 1)
            if previous and previous.chance == 1:
                played, best = (_reversed(previous, -1) if each == _OPEN else each for each in (played, best))
            if played == best or played.chance > best.chance:
                yield Judgement(ply, side, move, played, played, (move,))
            else:
                yield Judgement(ply, side, move, played, best, _best_play(board, best_move, tablebase))
            board.push(move)
            previous = played


def _result(task: Future[_Result]) -> _Result:
    while not wait([task], _PATIENCE_SECONDS).done:
        pass
    return task.result()


def _one_ply_earlier(score: Score) -> Score:
    if score.mate is None:
        return Score(cp=-(score.cp or 0))
    return Score(mate=-score.mate - 1 if score.mate > 0 else 1 - score.mate)


def _prospect(score: Score) -> Prospect:
    return Prospect(score, winning_chance(score))


def _exact_values(board: Board, tablebase: "Tablebase") -> dict[str, Prospect]:
    """By move, the best first."""
    return {
        move.usi(): _exact_prospect(_CHANCES[value.by_repetition or value.result], value.plies)
        for move, value in tablebase.move_values(board)
    }


def _exact_prospect(chance: float, plies: int | None) -> Prospect:
    if chance == _OPEN.chance:
        return _OPEN
    word, sign = ("win", 1) if chance else ("loss", -1)
    if plies is None:
        return Prospect(Score(cp=sign * _REPETITION_CENTIPAWNS), chance, f"{word} by repetition")
    return Prospect(Score(mate=sign * plies), chance, f"{word} in {plies} {'ply' if plies == 1 else 'plies'}")


def _reversed(exact: Prospect, more_plies: int) -> Prospect:
    """Return the opponent's view of a win or a loss."""
    plies = exact.score.mate
    return _exact_prospect(1 - exact.chance, None if plies is None else abs(plies) + more_plies)


def _best_play(board: Board, first: str, tablebase: "Tablebase") -> tuple[str, ...]:
    """Only a counted win or loss has a line: among open moves, none is better than another."""
    line = [first]
    board.push(first)
    while len(line) < LINE_PLIES and (values := tablebase.move_values(board)) and values[0][1].plies is not None:
        line.append(values[0][0].usi())
        board.push(line[-1])
    for _ in line:
        board.pop()
    return tuple(line)
