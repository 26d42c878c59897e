"""Running the checks. A process serves until a check finds something, so that no fault is laid to the next check."""

from collections.abc import Collection, Iterator

from henka.adapters.engines.dialects import DIALECTS
from henka.adapters.engines.errors import EngineFaultError
from henka.adapters.entrants.entrant import Entrant
from henka.adapters.match.players.client import PlayerClient
from henka.adapters.match.settings import Rules
from henka.engine.variant import DEFAULT_VARIANT, VARIANTS
from henka.protocol.options import option_key

from .checks import CHECKS, Check
from .checks.session import new_game
from .dialogue import Dialogue
from .findings import FAILED, PASSED, SKIPPED, WARNING, Failure, Finding, Result
from .probe import Probe

HANDSHAKE = CHECKS[0]


class Runner:
    def __init__(self, entrant: Entrant, movetime: float, only: Collection[str]) -> None:
        self.id_name: str | None = None
        self._entrant, self._movetime = entrant, movetime
        self._checks = [
            check
            for check in CHECKS
            if check.applies(DIALECTS[entrant.settings.protocol]) and (not only or check.name in only)
        ]
        self._dialogue = Dialogue()
        self._client: PlayerClient | None = None
        self._probe: Probe | None = None

    def results(self, variant: str | None) -> Iterator[Result]:
        """Check one game, or each that the engine offers."""
        try:
            games = self._survey(variant)
        except Failure as failure:
            yield Result(variant, HANDSHAKE.name, FAILED, str(failure), self._dialogue.lines())
            return
        for game in games:
            yield from self._check_game(game)

    def _survey(self, wanted: str | None) -> list[str]:
        """Greet the engine once, to learn its name, its options and its games."""
        settings = self._entrant.settings
        client = self._launch()
        try:
            client.handshake(self._entrant.timeouts.startup, settings.init_lines)
        except EngineFaultError as fault:
            others = " or ".join(f"proto={name}" for name in DIALECTS if name != settings.protocol)
            hint = f"; an engine of another protocol needs {others}" if fault.detail.startswith("sent no") else ""
            raise Failure(fault.detail + hint) from None
        finally:
            self._end()
        self.id_name = client.id_name
        chosen = [value.lower() for name, value in settings.options if option_key(name) == option_key("UCI_Variant")]
        if wanted or set(chosen) & set(VARIANTS):
            return [wanted or chosen[0]]
        if chosen:
            return list(filter(client.dialect.implies, VARIANTS)) or [DEFAULT_VARIANT]
        if games := client.dialect.games():
            return games
        raise Failure(f"offers none of {', '.join(VARIANTS)} among its variants")

    def _check_game(self, variant: str) -> Iterator[Result]:
        causes: dict[str, str] = {}  # for each check that did not go well, the one that failed
        remarks: list[Finding] = []
        for check in self._checks:
            if cause := causes.get(check.needs):
                causes[check.name] = cause
                yield Result(variant, check.name, SKIPPED, f"{cause} failed", [])
                continue
            try:
                probe = self._ready_probe(variant, remarks)
            except EngineFaultError as fault:
                yield Result(variant, HANDSHAKE.name, FAILED, fault.detail, self._dialogue.lines())
                break
            result = self._run(check, probe)
            if result.status == FAILED:
                causes[check.name] = check.name
            if result.status != PASSED or not probe.client.process.alive:
                self._end()
            yield result
        self._end()

    def _run(self, check: Check, probe: Probe) -> Result:
        dialogue = None
        if check is not HANDSHAKE:
            self._dialogue.clear()
        try:
            if check.needs and not probe.is_in_game:
                new_game(probe)
            check.run(probe)
            if probe.doubt:
                raise probe.doubt
        except Finding as finding:
            status, detail, dialogue = finding.status, str(finding), finding.dialogue
        except EngineFaultError as fault:
            status, detail = FAILED, fault.detail
        else:
            status, detail = PASSED, ""
        shown = (dialogue or self._dialogue.lines()) if status in (FAILED, WARNING) else []
        return Result(probe.variant, check.name, status, detail, shown)

    def _ready_probe(self, variant: str, remarks: list[Finding]) -> Probe:
        if self._probe is None:
            client = self._launch()
            client.set_up(Rules(variant))
            self._probe = Probe(client, self._dialogue, variant, self._movetime, remarks)
        return self._probe

    def _launch(self) -> PlayerClient:
        self._dialogue.clear()
        self._client = self._entrant.launch(self._dialogue)
        return self._client

    def _end(self) -> None:
        if self._client:
            self._client.process.close()
        self._client = self._probe = None
