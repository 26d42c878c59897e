"""The checks, in the order in which they run."""

from collections.abc import Callable
from typing import NamedTuple

from henka.adapters.check.probe import Probe
from henka.adapters.engines.dialects import Dialect

from . import clocks, features, kept_game, moves, queries, races, session

__all__: list[str] = []


class Check(NamedTuple):
    name: str
    run: Callable[[Probe], None]
    needs: str = "move"
    """It is skipped unless that check went well, since it would only find the same again."""
    applies: Callable[[type[Dialect]], bool] = lambda _: True


def _keeps_game(dialect: type[Dialect]) -> bool:
    return dialect.keeps_game


def _is_told_game(dialect: type[Dialect]) -> bool:
    return not dialect.keeps_game


CHECKS = (
    Check("handshake", session.handshake, needs=""),
    Check("new-game", session.new_game, needs=""),
    Check("move", moves.first_move, needs="new-game"),
    Check("positions", moves.positions),
    Check("game", moves.game),
    Check("long-game", moves.long_game),
    Check("no-move", moves.no_move),
    Check("score", moves.score),
    Check("perft", moves.perft, needs="new-game", applies=_is_told_game),
    Check("query", queries.query, needs="new-game", applies=lambda dialect: dialect.has_queries),
    Check("illegal", kept_game.illegal_move, applies=_keeps_game),
    Check("clock", clocks.main_time),
    Check("own-clock", clocks.own_clock, needs="clock"),
    Check("increment", clocks.increment),
    Check("byoyomi", clocks.byoyomi, applies=lambda dialect: dialect.has_byoyomi),
    Check("movestogo", clocks.moves_to_go, applies=lambda dialect: not dialect.has_byoyomi),
    Check("movetime", clocks.movetime),
    Check("no-time", clocks.no_time),
    Check("move-now", kept_game.move_now, applies=_keeps_game),
    Check("force", kept_game.force, applies=_keeps_game),
    Check("stop", races.stop, applies=_is_told_game),
    Check("infinite", races.infinite, needs="stop", applies=_is_told_game),
    Check("ping", races.ping, needs="stop", applies=_is_told_game),
    Check("early-stop", races.early_stop, needs="stop", applies=_is_told_game),
    Check("late-stop", races.late_stop, needs="stop", applies=_is_told_game),
    Check("ponder", races.ponder, needs="stop", applies=_is_told_game),
    Check("depth", features.depth),
    Check("nodes", features.nodes),
    Check("searchmoves", features.searchmoves, applies=_is_told_game),
    Check("multipv", features.multipv),
    Check("go-mate", features.mating_problem, applies=lambda dialect: dialect.solves_mating_problems),
    Check("info", moves.info),
    Check("gameover", session.game_over, applies=lambda dialect: dialect.tells_result),
    Check("unknown", session.unknown_command),
    Check("spacing", session.spacing),
    Check("options", session.options),
    Check("quit", session.quit_idle, needs=""),
    Check("quit-search", session.quit_searching, needs="stop"),
)
