"""What a terminal shows of a match: the games under way, a progress bar, the score, Elo and the LLR."""

from typing import TYPE_CHECKING

from henka.adapters.common.progress import BAR_WIDTH, Display, picture_line
from henka.adapters.common.text import printable
from henka.adapters.engines.scores import format_score
from henka.adapters.match.game.referee import Referee
from henka.adapters.match.stats.standings import Standings
from henka.engine import Board

from .report import elo_line, score_line, sprt_line

if TYPE_CHECKING:
    from rich.console import RenderableType

GAMES_LISTED = 4


class Picture:
    def __init__(self, display: Display, games: int | None) -> None:
        self._display, self._games = display, games
        self._watched: tuple[Referee, Board, int] | None = None  # with the plies that the board has followed

    def rows(self, standings: Standings, in_play: dict[int, Referee], height: int) -> list["RenderableType"]:
        games, total, sprt = sorted(in_play.items())[:GAMES_LISTED], self._games, standings.sprt
        count = f"{standings.games}{f'/{total}' if total else ''} games"
        rows = [picture_line(_game_state(number, referee)) for number, referee in games]
        rows.append(self._display.bar(standings.games, total, count, may_end_early=sprt is not None))
        rows += [picture_line(score_line(standings), "bold"), picture_line(elo_line(standings))]
        if sprt:
            rows += [picture_line(sprt_line(standings)), _gauge(standings.llr, sprt.lower, sprt.upper)]
        board = self._follow(games[0][1]).splitlines() if games else []
        if len(board) + len(rows) + 2 > height:
            board = []
        return [*map(picture_line, ["", *board]), *rows]

    def _follow(self, referee: Referee) -> str:
        if self._watched is None or self._watched[0] is not referee:
            self._watched = (referee, Board(referee.rules.variant, referee.opening.start), 0)
        _, board, plies = self._watched
        moves = referee.moves[plies:]
        for move in moves:
            board.push(move)
        self._watched = (referee, board, plies + len(moves))
        return str(board)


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


def _gauge(llr: float, lower: float, upper: float) -> "RenderableType":
    from rich.text import Text

    place = round(min(max((llr - lower) / (upper - lower), 0), 1) * BAR_WIDTH)
    marker = ("#", "bold green" if llr >= 0 else "bold red")
    return Text.assemble(f"H0 {lower:.2f} [", "-" * place, marker, "-" * (BAR_WIDTH - place), f"] {upper:.2f} H1")
