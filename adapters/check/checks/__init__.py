"""The checks, in the order in which they run."""

from collections.abc import Callable
from typing import NamedTuple

from henka.adapters.check.probe import Probe

from . import clocks, features, moves, races, session

__all__: list[str] = []


class Check(NamedTuple):
    name: str
    run: Callable[[Probe], None]
    needs: str = "move"
    """It is skipped unless that check went well, since it would only find the same again."""
    protocol: str | None = None
    """The only one that has it."""


CHECKS = (
    Check("handshake", session.handshake, needs=""),
    Check("new-game", session.new_game, needs=""),
    Check("move", moves.first_move, needs="new-game"),
    Check("positions", moves.positions),
    Check("game", moves.game),
    Check("long-game", moves.long_game),
    Check("no-move", moves.no_move),
    Check("score", moves.score),
    Check("perft", moves.perft, needs="new-game"),
    Check("clock", clocks.main_time),
    Check("own-clock", clocks.own_clock, needs="clock"),
    Check("increment", clocks.increment),
    Check("byoyomi", clocks.byoyomi, protocol="usi"),
    Check("movestogo", clocks.moves_to_go, protocol="uci"),
    Check("movetime", clocks.movetime),
    Check("no-time", clocks.no_time),
    Check("stop", races.stop),
    Check("infinite", races.infinite, needs="stop"),
    Check("ping", races.ping, needs="stop"),
    Check("early-stop", races.early_stop, needs="stop"),
    Check("late-stop", races.late_stop, needs="stop"),
    Check("ponder", races.ponder, needs="stop"),
    Check("depth", features.depth),
    Check("nodes", features.nodes),
    Check("searchmoves", features.searchmoves),
    Check("multipv", features.multipv),
    Check("go-mate", features.mating_problem, protocol="usi"),
    Check("info", moves.info),
    Check("gameover", session.game_over, protocol="usi"),
    Check("unknown", session.unknown_command),
    Check("spacing", session.spacing),
    Check("options", session.options),
    Check("quit", session.quit_idle, needs=""),
    Check("quit-search", session.quit_searching, needs="stop"),
)
