"""One argument of `henka report`, whatever it is kept in."""

import functools
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from henka.adapters.match.stats.counted_game import CountedGame
from henka.adapters.match.storage.latest_run import LatestRun
from henka.engine import VARIANTS
from henka.engine.variant import get_variant

LineOf = Callable[[Sequence[str], int], str]
"""Takes a game's moves and how many of them its opening gave, and returns the line under which it is listed."""


class SourceGame(NamedTuple):
    counted: CountedGame
    identity: Hashable  # the same in every copy of the game
    slot: int  # the same for both games of a pair, if the manager numbers them so
    line: str


@dataclass
class Source:
    name: str
    engines: list[str] = field(default_factory=list)  # the first is the one from whose side the match is told
    games: list[SourceGame] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)  # what is known of it that must agree, by a phrase for each
    is_henkas: bool = True  # so that its games pair by their numbers alone
    unfinished: int = 0
    # Only a folder has these.
    run: LatestRun | None = None
    status: str = "finished"
    identities: Sequence[Mapping[str, Any]] = ()

    def note_start(self) -> None:
        """Where various openings all lead from one position, such as a handicap, that is what was measured."""
        openings = {
            (game.counted.moves.variant, game.counted.moves.start, game.counted.moves.opening) for game in self.games
        }
        starts = {opening[:2] for opening in openings}
        if len(starts) == 1 < len(openings):
            self.facts.setdefault("the start", spelled_start(*starts.pop()))


def identity_of(game: CountedGame, *more: Hashable) -> Hashable:
    """Of the first position only the board counts, which an SFEN and a FEN spell alike."""
    board = game.moves.start.partition(" ")[0].partition("[")[0]
    return game.game, game.first, game.second, game.result, board, game.moves.whole, *more


@functools.lru_cache(maxsize=4096)
def spelled_start(variant: str, start: str) -> str:
    """Return a position in USI's spelling at move 1, or nothing for the game's own start."""
    if variant not in VARIANTS:
        return start
    game = get_variant(variant)
    try:
        spelled = game.at_move_one(start)
    except ValueError:
        return start
    return "" if spelled == game.at_move_one("startpos") else spelled
