"""The manager's side of USI and UCI, for one engine process."""

import math
from collections import deque
from collections.abc import Iterator
from time import monotonic
from typing import NamedTuple

from henka.adapters.common.text import excerpt
from henka.adapters.engines.errors import EngineFaultError
from henka.adapters.engines.process import EngineProcess
from henka.adapters.engines.replies import read_depth, read_option, read_score, scores_the_move
from henka.adapters.match.cli.engine_flags import option_key
from henka.adapters.match.settings import EngineSettings, Rules, Timeouts

# Without a clock, an engine that keeps talking gets this many times the silence timeout for a move.
TALKING_FACTOR = 20
# Scores are read once the clock has stopped, from among so many of the last lines that hold one.
REPORTS_KEPT = 1000
# USI engines take these without declaring them.
_IMPLIED_USI_OPTIONS = {"hash": "USI_Hash", "ponder": "USI_Ponder"}
_COMPLAINTS = (b"info string error", b"no such option", b"error")


class Reply(NamedTuple):
    move: str
    seconds: float
    score: int | None
    depth: int | None


class EngineClient:
    """Every method raises `EngineFaultError` when the engine misbehaves."""

    def __init__(self, process: EngineProcess, settings: EngineSettings, timeouts: Timeouts) -> None:
        self.process = process
        self.settings = settings
        self.protocol = settings.protocol
        self.id_name: str | None = None
        self.warnings: list[str] = []
        self._timeouts = timeouts
        self._declared: dict[str, list[str]] = {}  # each option with its choices
        self._chosen = {option_key(name) for name, _ in settings.options}
        self._suggested: dict[str, str] = {}

    def handshake(self) -> None:
        self.send(*self.settings.init_lines, self.protocol)
        for raw in self.lines_until(f"{self.protocol}ok", self._timeouts.startup):
            line = raw.decode(errors="replace").lstrip("\ufeff").strip()
            if line.startswith("id name "):
                self.id_name = line.removeprefix("id name ").strip()[:200]
            elif option := read_option(line):
                self._declared[option[0]] = option[1]

    def configure(self, rules: Rules) -> None:
        """Select the game and set the options. The user's own options displace ours."""
        if "variant" not in self._chosen:
            self._select_variant(rules.variant)
        self._suggest("Ponder", "false")
        self._suggest("MaxMovesToDraw", str(rules.max_plies))
        for name, value in self.settings.options:
            known = self._declared_name(name)
            if not known and self.protocol == "usi":
                known = _IMPLIED_USI_OPTIONS.get(option_key(name))
            if not known:
                self.warnings.append(f"declares no option {name!r}")
            self._set_option(known or name, value)
        self.send("isready")
        for line in self.lines_until("readyok", self._timeouts.ready):
            if line.lower().startswith(_COMPLAINTS) and len(self.warnings) < 20:
                self.warnings.append(f"says: {excerpt(line)}")

    def is_responsive(self) -> bool:
        """Ask between two games whether the engine is ready, as USI requires."""
        try:
            self._synchronize()
        except EngineFaultError:
            return False
        return True

    def new_game(self, drawn_at_ply: int) -> None:
        if self._suggest("MaxMovesToDraw", str(drawn_at_ply)):
            self._synchronize()
        self.send(f"{self.protocol}newgame")
        self._synchronize()  # keeps the clearing of tables off the clock

    def think(self, request: bytes, allowance: float) -> Reply:
        """Send `position` and `go`, and wait up to `allowance` seconds for the move."""
        process = self.process
        silence = self._timeouts.silence if allowance == math.inf else math.inf
        process.discard_output()
        started = monotonic()
        deadline = started + min(allowance, silence * TALKING_FACTOR)
        process.send(request, min(deadline, started + silence))
        reports: deque[bytes] = deque(maxlen=REPORTS_KEPT)
        while (line := process.read_line(min(deadline, max(started, process.heard_at) + silence))) is not None:
            words = line.split(None, 2)
            if not words:
                continue
            if words[0] == b"info":
                if b"score" in line:
                    reports.append(line)
            elif words[0] == b"bestmove":
                seconds = process.heard_at - started
                if seconds > allowance:
                    raise EngineFaultError("time", f"took {seconds:.3f} s and had {allowance:.3f} s")
                move = words[1].decode(errors="replace") if len(words) > 1 else ""
                scored = next(filter(scores_the_move, reversed(reports)), b"")
                return Reply(move, seconds, read_score(self.protocol, scored), read_depth(scored))
            if process.heard_at > deadline:
                break
        if allowance < math.inf:
            raise EngineFaultError("time", f"did not move in the {allowance:.3f} s it had")
        raise EngineFaultError("stall", f"did not move in {monotonic() - started:.1f} s (see --stall-ms)")

    def game_over(self, verdict: str) -> None:
        """Tell a USI engine `win`, `lose` or `draw`."""
        if self.protocol == "usi":
            self.send(f"gameover {verdict}")

    def send(self, *lines: str) -> None:
        text = "".join(f"{line}\n" for line in lines).encode(errors="surrogateescape")
        self.process.send(text, monotonic() + self._timeouts.ready)

    def lines_until(self, answer: str, timeout: float) -> Iterator[bytes]:
        deadline = monotonic() + timeout
        wanted = answer.encode()
        while (line := self.process.read_line(deadline)) is not None:
            if line.strip().removeprefix(b"\xef\xbb\xbf") == wanted:
                return
            if self.process.heard_at > deadline:
                break
            yield line
        raise EngineFaultError("stall", f"sent no {answer} in {timeout:g} s")

    def _synchronize(self) -> None:
        self.send("isready")
        for _ in self.lines_until("readyok", self._timeouts.ready):
            pass

    def _select_variant(self, variant: str) -> None:
        name = self._declared_name(f"{self.protocol.upper()}_Variant")
        if name is None:
            if variant != "shogi" or self.protocol == "uci":
                self.warnings.append(f"declares neither USI_Variant nor UCI_Variant, and may not play {variant}")
            return
        spellings = {spelling.lower(): spelling for spelling in self._declared[name] or [variant]}
        if variant not in spellings:
            raise EngineFaultError("crash", f"does not offer {variant} in its option {name}")
        self._set_option(name, spellings[variant])

    def _suggest(self, name: str, value: str) -> bool:
        """Set an option, if the engine has it, the user left it alone and the value is new."""
        declared = self._declared_name(name)
        if not declared or option_key(name) in self._chosen or self._suggested.get(name) == value:
            return False
        self._suggested[name] = value
        self._set_option(declared, value)
        return True

    def _declared_name(self, name: str) -> str | None:
        if name in self._declared:
            return name
        return next((declared for declared in self._declared if option_key(declared) == option_key(name)), None)

    def _set_option(self, name: str, value: str) -> None:
        self.send(f"setoption name {name} value {value}" if value else f"setoption name {name}")
