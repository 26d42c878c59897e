"""The match folder that `henka play DIR` was given. It is only read, and each new game only once."""

import contextlib
import threading
from collections.abc import Iterator
from pathlib import Path

from henka.adapters.common.errors import CommandError
from henka.adapters.match.game.clock import Limit
from henka.adapters.match.game.record import RESULTS, GameRecord
from henka.adapters.match.output.report import format_elo
from henka.adapters.match.output.summary import summary_of
from henka.adapters.match.stats.counted_game import CountedGame
from henka.adapters.match.stats.elo import format_share
from henka.adapters.match.storage.latest_run import LATEST_RUN
from henka.adapters.match.storage.manifest import MANIFEST, SUMMARY, read_summary
from henka.adapters.match.storage.reader import GAMES, SavedMatch, load_match, match_status

from .answers import Json, RequestError, page_of
from .board.moves import load_board, notes_of_game

PAGE_SIZE = 50
_HISTORY_POINTS = 120


class WatchedMatch:
    """Construction and every method raise RequestError if the folder is not fit to show."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._match: SavedMatch | None = None
        self._charted: tuple[object, list[list[Json]]] = None, []
        if not folder.is_dir():
            raise RequestError(f"{folder} {'is not a folder' if folder.exists() else 'does not exist'}")
        with self._reading():
            self._refresh()

    def overview(self) -> Json:
        with self._reading():
            match = self._refresh()
            settings, summary = (
                match.manifest["settings"],
                summary_of(match.standings, match.run, match.manifest["engines"]),
            )
            if any(_finite(engine["time_used"]) is None for engine in summary["engines"]):
                raise ValueError("a game's time_used is not a finite number")
            written = read_summary(self._folder)
            return {
                "name": self._folder.resolve().name,
                "variant": settings["variant"],
                "status": match_status(written, match.running, match.standings.games),
                "planned": _finite(written.get("games_planned")),
                "firstPlayer": format_share(match.standings.first_player.pentanomial),
                "elos": [format_elo(score) for score in match.standings.totals.values()],
                "limits": [str(Limit(**engine["limit"])) for engine in settings["engines"]],
                "summary": summary,
                "histories": self._histories(match),
            }

    def games(self, result: str, reason: str, page: int) -> Json:
        """List a page of games, the latest first. `result` is a result, or `won:NAME` or `lost:NAME`; "" is any."""
        with self._reading():
            games = self._refresh().games
            found = [game for game in games if reason in ("", game.reason) and _has_result(game, result)]
        found.sort(key=lambda game: -game.game)
        listed, paging = page_of(found, page, PAGE_SIZE)
        return paging | {"games": [_heading(game) | {"plies": game.moves.plies} for game in listed]}

    def game(self, number: int) -> Json:
        with self._reading():
            match = self._refresh()
            if number not in match.standings.played:
                raise RequestError(f"the match has no game {number}", 404)
            record = match.record(number)
        try:
            board = load_board(record.variant, record.start, record.moves)
        except RequestError as error:
            raise RequestError(f"game {number} cannot be replayed: {error}") from None
        plies = len(record.moves)
        return _heading(record) | {
            "variant": record.variant,
            "start": board.root().sfen(),
            "turn": board.root().turn,
            "event": self._folder.resolve().name,
            "notes": notes_of_game(board),
            "detail": str(record.detail),
            "openingPlies": _numbers([record.opening_plies], 1)[0],
            **{name: _numbers(getattr(record, name), plies) for name in ("scores", "depths", "times", "clocks")},
        }

    def _histories(self, match: SavedMatch) -> list[list[Json]]:
        """Of two engines, the second's would only mirror the first's."""
        if (match.manifest, match.run.sprt, match.games) != self._charted[0]:
            names = match.standings.names
            histories = [
                [
                    {"games": games, "elo": _finite(rating.elo), "error": _finite(rating.error), "llr": _finite(llr)}
                    for games, rating, llr in match.history(_HISTORY_POINTS, name)
                ]
                for name in (names if len(names) > 2 else names[:1])
            ]
            self._charted = (match.manifest, match.run.sprt, match.games), histories
        return self._charted[1]

    @contextlib.contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except CommandError as error:
            raise RequestError(str(error)) from None
        except OSError as error:
            raise RequestError(f"cannot read {error.filename or self._folder}: {error.strerror}") from None
        except (ValueError, KeyError, TypeError, ArithmeticError) as error:
            raise RequestError(f"{self._folder} is damaged ({type(error).__name__}: {error})") from None

    def _refresh(self) -> SavedMatch:
        for name in (MANIFEST, LATEST_RUN, GAMES, SUMMARY):
            if not (self._folder / name).resolve().is_relative_to(self._folder.resolve()):
                raise RequestError(f"{self._folder / name} is a link to a file outside the folder")
        self._match = load_match(self._folder, self._match)
        return self._match


def _heading(game: CountedGame | GameRecord) -> Json:
    return {name: getattr(game, name) for name in ("game", "first", "second", "result", "reason")}


def _has_result(game: CountedGame, wanted: str) -> bool:
    if wanted in ("", game.result):
        return True
    if game.result not in RESULTS[:2]:
        return False
    winner, loser = (game.first, game.second) if game.result == RESULTS[0] else (game.second, game.first)
    return wanted in (f"won:{winner}", f"lost:{loser}")


def _numbers(values: object, length: int) -> list[float | None]:
    """Return exactly so many figures, with None for each that the record lacks."""
    figures = [_finite(value) for value in values[:length]] if isinstance(values, list) else []
    return figures + [None] * (length - len(figures))


def _finite(figure: object) -> float | None:
    return figure if isinstance(figure, int | float) and abs(figure) < 1e15 else None
