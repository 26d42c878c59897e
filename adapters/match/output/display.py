"""A match's progress on stderr."""

from henka.adapters.common.progress import Display
from henka.adapters.match.game.record import GameRecord
from henka.adapters.match.game.referee import Referee
from henka.adapters.match.settings import Settings
from henka.adapters.match.stats.standings import Standings

from .picture import Picture
from .report import game_line, status_lines


class MatchDisplay(Display):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self._picture = Picture(self, settings.games)

    def game_finished(self, record: GameRecord, standings: Standings) -> None:
        self.say_soon(game_line(record))
        interval, games = self._settings.report_interval, standings.games
        if not self.is_terminal and interval and games % interval == 0 and games != self._settings.games:
            self.say(*status_lines(standings))

    def refresh(self, standings: Standings, in_play: dict[int, Referee]) -> None:
        self.draw(lambda height: self._picture.rows(standings, in_play, height))
