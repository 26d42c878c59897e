"""The live display on a terminal: the games under way, a progress bar, the score, Elo and the LLR."""

import contextlib
from datetime import timedelta
from time import monotonic

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from henka.adapters.common.text import printable
from henka.adapters.engines.scores import format_score
from henka.adapters.match.game.record import GameRecord
from henka.adapters.match.game.referee import Referee
from henka.adapters.match.settings import Settings
from henka.adapters.match.stats.standings import Standings
from henka.engine import Board

from .display import PlainDisplay
from .report import elo_line, game_line, score_line, sprt_line

REDRAW_INTERVAL = 0.2
BAR_WIDTH = 30
GAMES_LISTED = 4


class TerminalDisplay(PlainDisplay):
    """Everything is drawn as `Text`, so that no name is read as markup."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._console = Console(stderr=True, highlight=False)
        self._live = Live(
            console=self._console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
        )
        self._drawn_at = self._began_at = self._games_before = 0.0
        self._finished: list[str] = []
        self._watched: tuple[Referee, Board, int] | None = None  # with the plies that the board has followed

    def say(self, line: str) -> None:
        with contextlib.suppress(OSError):  # the terminal may have been closed
            self._console.print(Text(line), soft_wrap=True)

    def game_finished(self, record: GameRecord, standings: Standings) -> None:
        self._finished.append(game_line(record))  # each print redraws the display, so they go out together

    def refresh(self, standings: Standings, in_play: dict[int, Referee]) -> None:
        now = monotonic()
        if now - self._drawn_at < REDRAW_INTERVAL:
            return
        self._drawn_at = now
        with contextlib.suppress(OSError):
            if not self._live.is_started:
                self._began_at, self._games_before = now, standings.games
                self._live.start()
            self._print_finished()
            self._live.update(Group(*self._picture(standings, in_play)), refresh=True)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._live.stop()
        self._print_finished()

    def _print_finished(self) -> None:
        if self._finished:
            self.say("\n".join(self._finished))
            self._finished.clear()

    def _picture(self, standings: Standings, in_play: dict[int, Referee]) -> list[RenderableType]:
        games = sorted(in_play.items())[:GAMES_LISTED]
        rows: list[RenderableType] = [_line(_game_state(number, referee)) for number, referee in games]
        rows += [self._progress(standings), _line(score_line(standings), "bold"), _line(elo_line(standings.leader))]
        if standings.sprt:
            rows += [_line(sprt_line(standings)), _gauge(standings.llr, standings.sprt.lower, standings.sprt.upper)]
        board = self._follow(games[0][1]).splitlines() if games else []
        if len(board) + len(rows) + 2 > self._console.height:
            board = []
        return [Text(), *map(_line, board), *rows]

    def _follow(self, referee: Referee) -> str:
        if self._watched is None or self._watched[0] is not referee:
            self._watched = (referee, Board(referee.rules.variant, referee.opening.start), 0)
        _, board, plies = self._watched
        moves = referee.moves[plies:]
        for move in moves:
            board.push(move)
        self._watched = (referee, board, plies + len(moves))
        return str(board)

    def _progress(self, standings: Standings) -> Table:
        total, elapsed = self.settings.games, monotonic() - self._began_at
        text = f"{standings.games}{f'/{total}' if total else ''} games, {timedelta(seconds=round(elapsed))}"
        played = standings.games - self._games_before
        if total and played and total > standings.games:
            left = timedelta(seconds=round(elapsed / played * (total - standings.games)))
            text += f", {'at most' if standings.sprt else 'about'} {left} left"
        row = Table.grid(padding=(0, 1))
        row.add_row(ProgressBar(total, standings.games, width=BAR_WIDTH), _line(text))
        return row


def _line(text: str, style: str = "") -> Text:
    return Text(text, style, no_wrap=True, overflow="ellipsis")


def _game_state(number: int, referee: Referee) -> str:
    sides = [
        player.settings.name + (f" {max(clock.remaining, 0):.1f}s" if clock.limit.base else "")
        for player, clock in zip(referee.players, referee.clocks, strict=True)
    ]
    state = f"Game {number}: {sides[0]} vs {sides[1]}"
    if plies := len(referee.moves):
        score = referee.scores[plies - 1]
        state += f", ply {plies}: {referee.moves[plies - 1]}" + ("" if score is None else f" {format_score(score)}")
    return printable(state)


def _gauge(llr: float, lower: float, upper: float) -> Text:
    place = round(min(max((llr - lower) / (upper - lower), 0), 1) * BAR_WIDTH)
    marker = ("#", "bold green" if llr >= 0 else "bold red")
    return Text.assemble(f"H0 {lower:.2f} [", "-" * place, marker, "-" * (BAR_WIDTH - place), f"] {upper:.2f} H1")
