"""A match's games as records, and as PGN."""

import re
from collections.abc import Mapping
from itertools import zip_longest
from pathlib import Path

from henka.adapters.common.text import printable
from henka.adapters.engines.scores import format_score
from henka.adapters.match.game.clock import Limit
from henka.adapters.match.game.record import GameRecord
from henka.engine.records import Ending, Ply, Record, format_record

_END_OF_GAME = re.compile(rb"\s(1-0|0-1|1/2-1/2)\n\n\Z")


def format_game(game: GameRecord, limits: Mapping[str, Limit], event: str, site: str) -> str:
    record = _as_record(game)
    record.tags |= {"Event": printable(event), "Site": printable(site)}
    white, black = (_limit_tags(limits[name]) for name in (game.first, game.second))
    if white == black:
        record.tags |= white
    else:
        record.tags |= {f"White{name}": value for name, value in white.items()}
        record.tags |= {f"Black{name}": value for name, value in black.items()}
    return format_record(record, "pgn", warn=lambda _: None)


def _as_record(game: GameRecord) -> Record:
    """The moves are not replayed, which would cost as much as refereeing them."""
    plies: list[Ply] = []
    for move, score, depth, time, clock in zip_longest(game.moves, game.scores, game.depths, game.times, game.clocks):
        thought = "" if score is None else f"{format_score(score)}/{depth or 0}"
        plies.append(Ply(move, comment="book" if len(plies) < game.opening_plies else thought, time=time, clock=clock))
    detail = printable(game.detail).replace("{", "(").replace("}", ")")
    return Record(
        plies,
        variant=game.variant,
        start=game.start,
        first=printable(game.first),
        second=printable(game.second),
        tags={"Date": game.started[:10].replace("-", "."), "Round": str(game.game)},
        ending=Ending(game.result, game.reason, comment=detail),
    )


def count_games(path: Path) -> int | None:
    """Return how many games one of our PGN files holds, or None if it is missing or ends in mid-game."""
    games, tail = 0, (b"", b"")
    try:
        with path.open("rb") as file:
            for line in file:
                games += line.startswith(b"[Event ")
                tail = (tail[1], line)
    except FileNotFoundError:
        return None
    return games if not any(tail) or _END_OF_GAME.search(b"\n" + b"".join(tail)) else None


def _limit_tags(limit: Limit) -> dict[str, str]:
    """Give `TimeControl` only what PGN readers accept. `Limit` has the command line's words, where that is not all."""
    each_move = limit.byoyomi or limit.per_move
    if not limit.has_main_time:
        control = "-" if not each_move else f"1/{each_move:.0f}" if each_move % 1 == 0 else "?"
    else:
        control = "?" if each_move or limit.base % 1 else limit.time_control()
    return {"TimeControl": control} | ({} if str(limit) == f"tc={control}" else {"Limit": str(limit)})
