"""XBoard's protocol (CECP), version 2. The engine keeps the game, so it is told only what it does not know yet."""

import math
import re
from collections.abc import Mapping
from typing import ClassVar

from henka.adapters.common.text import excerpt
from henka.adapters.engines.errors import EngineFaultError
from henka.adapters.engines.game import Game
from henka.adapters.engines.replies import RESIGN, WIN, Reply, SearchInfo
from henka.engine import Clock, Limits, Move
from henka.protocol.options import option_key

from .base import Dialect, OnInfo, Ping
from .xboard_lines import read_features, read_thinking, time_control, time_for_move, uci_declaration

_RESULTS = ("1-0", "0-1", "1/2-1/2")
# Features that come with a command of their own, and the options that stand for those.
_COMMANDS = {"memory": "Hash", "cores": "Threads"}
_FEATURES_OF_COMMANDS = {"memory": "memory", "smp": "cores"}
_GREETING_PAUSE = 2.0  # seconds, as in XBoard
_MOST_FEATURES = 1000
_NO_DEPTH_LIMIT = 99
_NODES_OPTION = "NodesLimit"
# Before `xboard`, an engine of several protocols answers in UCI's words.
_COMPLAINT = re.compile(rb"tellusererror|info string error|No such option|Error.*:\s*(?:option|memory|cores|variant)\b")
_REFUSAL = re.compile(r"(?:Illegal move|Error).*?(?::\s*(?:usermove\s+)?([^:]*))?")


class Xboard(Dialect):
    name = "xboard"
    title = "XBoard's protocol"
    greeting = ("xboard", "protover 2")
    greeting_end = "feature done=1"
    move_word = "move"
    no_move = (RESIGN,)
    stop = "?"
    implied_options: ClassVar[Mapping[str, str]] = {"ponder": "Ponder"}
    keeps_game = True
    has_declaration = True
    tells_result = True

    def __init__(self) -> None:
        super().__init__()
        self.features: dict[str, str] = {}
        self._commands: dict[str, str] = {}  # by the option that each stands for
        self._variant = ""
        self._ponders = False
        self._multipv = 1
        self._pings = 0
        # What the engine has been told. Its own latest move follows the game's.
        self._root: str | None = None  # "" is the start
        self._moves: list[Move] = []
        self._own_move: str | None = None
        self._told: Limits | None = None
        self._depth = self._nodes = 0
        self._lasting: set[str] = set()
        # The search under way.
        self._mover: int | None = None
        self._stale_until: bytes | None = None
        self._sent: set[str] = set()
        self._latest: SearchInfo | None = None
        self._report: SearchInfo | None = None

    def has(self, feature: str) -> bool:
        return self.features.get(feature) == "1"

    def hear_greeting(self, line: str) -> bool:
        for name, value in read_features(line):
            if len(self.features) < _MOST_FEATURES or name == "done":
                self.features[name] = value
            self.greeting_pause = math.inf if "done" in self.features else _GREETING_PAUSE
            if name == "myname":
                self.id_name = value.strip()[:200]
            elif name == "option":
                self._declare(uci_declaration(value))
        return self.has("done")

    def acknowledgements(self) -> list[str]:
        for feature, command in _FEATURES_OF_COMMANDS.items():
            if self.has(feature) and not self.declared_name(_COMMANDS[command]):
                self._commands[_COMMANDS[command]] = command
                self.option_types[_COMMANDS[command]] = "spin"
        return [f"{'rejected' if name == 'san' and self.has(name) else 'accepted'} {name}" for name in self.features]

    def shortcomings(self) -> list[str]:
        lacking = [name for name in ("myname", "ping", "setboard", "done") if self.features.get(name, "0") == "0"]
        return [f"lacks the feature {name}" for name in lacking]

    def variants(self) -> list[str]:
        return self.features.get("variants", "").replace(",", " ").split()

    def select_variant(self, spelling: str) -> list[str]:
        self._variant = spelling  # `new` goes back to chess, so it is said after each
        return []

    def set_option(self, name: str, value: str) -> list[str]:
        kind = self.option_types.get(name, "")
        if name in self._commands:
            return [f"{self._commands[name]} {value}"]
        if option_key(name) == option_key("Ponder"):
            self._ponders = value.lower() in ("true", "1")
            if not kind:
                return []
        if option_key(name) == option_key("MultiPV") and value.isdecimal():
            self._multipv = max(int(value[:6]), 1)
        if kind.startswith("check"):
            value = {"true": "1", "false": "0"}.get(value.lower(), value)
        return [f"option {name}" if kind.startswith("button") else f"option {name}={value}"]

    def unsupported(self, limits: Limits) -> str | None:
        if not limits.nodes or self.declared_name(_NODES_OPTION):
            return None
        if not self.has("nps"):
            return f"takes no limit on nodes, having neither the feature nps nor an option {_NODES_OPTION}"
        return "takes a limit on nodes only in place of one on time" if _is_timed(limits) else None

    def caveat(self, limits: Limits) -> str | None:
        fixed = limits.movetime or (limits.clock.byoyomi if limits.clock else 0)
        if round(fixed) % 1000 == 0 or (self.id_name or "").startswith("Henka"):
            return None
        return (
            f"may use far less than its {fixed / 1000:g} s a move, since many engines read only whole seconds "
            f"under {self.title}; give whole seconds, or use another protocol"
        )

    def needs_restart(self, limits: Limits) -> bool:
        return not self._lasting <= _lasting_commands(limits)

    def ping(self) -> Ping | None:
        self._pings += 1
        return Ping(f"ping {self._pings}", f"pong {self._pings}") if self.has("ping") else None

    def is_complaint(self, line: bytes) -> bool:
        return bool(_COMPLAINT.match(line))

    def new_game(self) -> list[str]:
        self._root, self._moves, self._own_move, self._told = "", [], None, None
        variant = [f"variant {self._variant}"] if self._variant else []
        return ["new", *variant, "force", "hard" if self._ponders else "easy", "post"]

    def game_over(self, side: int, winner: int | None) -> list[str]:
        self._root = None
        return [f"result {_RESULTS[2 if winner is None else winner]} {{game over}}", "force"]

    def go(self, limits: Limits, mover: int, opponent: Clock | None = None) -> list[str]:
        return [*self._control(limits), *self._clocks(limits, opponent)]

    def whose_clock(self) -> str:
        return "time is the engine's own clock"

    def request(self, game: Game, limits: Limits, opponent: Clock | None = None, expected: Move | None = None) -> bytes:
        # What it said since its last move, such as a claim, is no answer to this.
        ping = self.ping()
        self._stale_until = ping.answer.encode() if ping else None
        has_moved = self._own_move is not None
        setup, moves = self._catch_up(game)
        is_playing = has_moved and not setup and len(moves) == 1
        told = _without_readings(limits)
        control = self._control(limits) if told != self._told else []
        self._told, self._depth, self._nodes = told, limits.depth or 0, limits.nodes or 0
        self._lasting |= _lasting_commands(limits)
        clocks = self._clocks(limits, opponent)
        if is_playing and not control:
            lines = [*clocks, *moves]
        else:
            lines = [*(setup or ["force"]), *moves, *control, *clocks, "go"]
        self._mover, self._latest, self._report = game.mover, None, None
        return "".join(f"{line}\n" for line in [*([ping.command] if ping else []), *lines]).encode()

    def position(self, game: Game) -> list[str]:
        setup, moves = self._catch_up(game)
        return [*(setup or ["force"]), *moves]

    def _catch_up(self, game: Game) -> tuple[list[str], list[str]]:
        """Return what sets up the first position, unless the game goes on from the engine's own; and the new moves."""
        root, known = "" if game.is_from_start else game.root.fen(), len(self._moves)
        goes_on = root == self._root and game.moves[:known] == self._moves
        if goes_on and self._own_move is not None:
            goes_on = known < len(game.moves) and self._own_move in (game.moves[known].uci(), game.moves[known].usi())
            known += 1
        setup = []
        if not goes_on:
            if root and not self.has("setboard"):
                raise EngineFaultError("crash", "lacks the feature setboard, so it can play only from the start")
            setup = ["force"] if root and self._root is not None else self.new_game()
            setup += [f"setboard {root}"] if root else []
            known, self._told = 0, None
        self._root, self._moves, self._own_move = root, list(game.moves), None
        moves = [move.uci() for move in game.moves[known:]]
        self._sent = set(moves)
        return setup, [f"usermove {move}" for move in moves] if self.has("usermove") else moves

    def _control(self, limits: Limits) -> list[str]:
        lines, nodes = time_control(limits), limits.nodes or 0
        if (option := self.declared_name(_NODES_OPTION)) and nodes != self._nodes:
            lines += self.set_option(option, str(nodes))
        elif nodes and not option:
            lines = [f"nps {nodes}", "st 1"]
        elif self._nodes and not option:
            lines.insert(0, "nps -1")
        return [*lines, f"sd {limits.depth or _NO_DEPTH_LIMIT}"] if limits.depth or self._depth else lines

    def _clocks(self, limits: Limits, opponent: Clock | None) -> list[str]:
        if self.features.get("time") == "0" or not _is_timed(limits):
            return []
        clocks = [limits.clock or Clock(), opponent or limits.clock or Clock()]
        fixed = time_for_move(limits)
        times = [max(clock.remaining, 0) + clock.byoyomi if fixed is None else fixed for clock in clocks]
        return [f"{word} {max(int(time / 10 + 1e-6), 1)}" for word, time in zip(("time", "otim"), times, strict=True)]

    def hear(self, line: bytes, on_info: OnInfo | None = None) -> Reply | None:
        if self._stale_until is not None:
            if line.strip() == self._stale_until:
                self._stale_until = None
            return None
        if self._mover is None:
            return None
        if info := read_thinking(line):
            self._note(info, on_info)
            return None
        move = self._read_move(line.decode(errors="replace").strip(), self._mover)
        if move is None:
            return None
        self._mover, self._own_move = None, move
        return Reply(move, None, self._report, self._latest.nodes if self._latest else None)

    def _note(self, info: SearchInfo, on_info: OnInfo | None) -> None:
        # Several lines of a depth come best first, and carry no rank.
        if (last := self._latest) and last.depth == info.depth and not last.bound:
            info = info._replace(rank=last.rank % self._multipv + 1)
        self._latest = info
        if info.scores_the_move:
            self._report = info
        if on_info:
            on_info(info)

    def _read_move(self, line: str, mover: int) -> str | None:
        first, second, *_ = [*line.split(None, 2), "", ""]
        if first == "move":
            return second.removesuffix("=")
        if first in (RESIGN, _RESULTS[1 - mover]):
            return RESIGN
        if first == _RESULTS[mover]:
            return WIN
        if first == _RESULTS[2]:
            raise EngineFaultError("false-declaration", f"claimed a draw that the rules do not give: {excerpt(line)}")
        # Engines answer a command that they do not know in these words too, and that does no harm.
        refusal = _REFUSAL.fullmatch(line[:1000])
        refused = (refusal[1] or "") if refusal else ""
        if refused in self._sent or line == "Illegal move":
            raise EngineFaultError("illegal-move", f"refused a legal move: {excerpt(line)}")
        if refused.startswith("setboard") or line.startswith("tellusererror Illegal position"):
            raise EngineFaultError("illegal-move", f"refused a legal position: {excerpt(line)}")
        return None


def _is_timed(limits: Limits) -> bool:
    return limits.clock is not None or limits.movetime is not None


def _lasting_commands(limits: Limits) -> set[str]:
    """Fairy-Stockfish keeps these even across `new`, and then heeds no clock. No command takes them back."""
    is_told = {"sd": limits.depth, "st": limits.clock is None or time_for_move(limits) is not None}
    return {command for command, told in is_told.items() if told}


def _without_readings(limits: Limits) -> Limits:
    """Return what stays the same from move to move under one time control."""
    clock = limits.clock and limits.clock._replace(remaining=0, moves_to_go=bool(limits.clock.moves_to_go))
    return Limits(limits.depth, limits.nodes, time_for_move(limits), clock)
