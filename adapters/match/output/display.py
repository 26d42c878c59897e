"""Progress on stderr."""

import os
import sys

from henka.adapters.common.progress import write_lines
from henka.adapters.match.game.record import GameRecord
from henka.adapters.match.game.referee import Referee
from henka.adapters.match.settings import Settings
from henka.adapters.match.stats.standings import Standings

from .report import game_line, status_lines


class PlainDisplay:
    """Plain lines, for a pipe or a file."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def say(self, line: str) -> None:
        write_lines(sys.stderr, [line])

    def game_finished(self, record: GameRecord, standings: Standings) -> None:
        self.say(game_line(record))
        interval = self.settings.report_interval
        if interval and standings.games % interval == 0 and standings.games != self.settings.games:
            write_lines(sys.stderr, status_lines(standings))

    def refresh(self, standings: Standings, in_play: dict[int, Referee]) -> None:
        """Show the games under way. Plain lines cannot."""

    def close(self) -> None:
        """Leave the screen ready for the final report."""


def open_display(settings: Settings) -> PlainDisplay:
    if sys.stderr and sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
        from .terminal import TerminalDisplay

        return TerminalDisplay(settings)
    return PlainDisplay(settings)
