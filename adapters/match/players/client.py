"""Setting an engine up for a match."""

from henka.adapters.engines.client import EngineClient
from henka.adapters.engines.errors import EngineFaultError
from henka.adapters.engines.process import EngineProcess
from henka.adapters.match.settings import EngineSettings, Rules, Timeouts
from henka.engine.variant import get_variant
from henka.protocol.options import option_key

# USI engines take these without declaring them.
_IMPLIED_USI_OPTIONS = {"hash": "USI_Hash", "ponder": "USI_Ponder"}


class PlayerClient(EngineClient):
    """A client that knows the user's settings for its engine. The user's own options displace ours."""

    def __init__(self, process: EngineProcess, settings: EngineSettings, timeouts: Timeouts) -> None:
        super().__init__(process, settings.protocol, timeouts.ready)
        self.settings = settings
        self.timeouts = timeouts
        self.warnings: list[str] = []
        self._chosen = {option_key(name) for name, _ in settings.options}
        self._suggested: dict[str, str] = {}

    def set_up(self, rules: Rules) -> None:
        """Greet the engine, select the game and set the options."""
        self.handshake(self.timeouts.startup, self.settings.init_lines)
        if "variant" not in self._chosen:
            self._select_variant(rules.variant)
        self._suggest("Ponder", "false")
        self._suggest("MaxMovesToDraw", str(rules.max_plies))
        for name, value in self.settings.options:
            known = self.declared_name(name)
            if not known and self.protocol == "usi":
                known = _IMPLIED_USI_OPTIONS.get(option_key(name))
            if not known:
                self.warnings.append(f"declares no option {name!r}")
            self.set_option(known or name, value)
        self.warnings += [f"says: {complaint}" for complaint in self.synchronize()]

    def is_responsive(self) -> bool:
        """Ask between two games whether the engine is ready, as USI requires."""
        try:
            self.synchronize()
        except EngineFaultError:
            return False
        return True

    def begin_game(self, drawn_at_ply: int) -> None:
        if self._suggest("MaxMovesToDraw", str(drawn_at_ply)):
            self.synchronize()
        self.new_game()

    def _select_variant(self, variant: str) -> None:
        name = self.declared_name(f"{self.protocol.upper()}_Variant")
        if name is None:
            if self.protocol != "usi" or not get_variant(variant).is_usi_default:
                self.warnings.append(f"declares neither USI_Variant nor UCI_Variant, and may not play {variant}")
            return
        spellings = {spelling.lower(): spelling for spelling in self.declared_options[name] or [variant]}
        if variant not in spellings:
            raise EngineFaultError("crash", f"does not offer {variant} in its option {name}")
        self.set_option(name, spellings[variant])

    def _suggest(self, name: str, value: str) -> bool:
        """Set an option, if the engine has it, the user left it alone and the value is new."""
        declared = self.declared_name(name)
        if not declared or option_key(name) in self._chosen or self._suggested.get(name) == value:
            return False
        self._suggested[name] = value
        self.set_option(declared, value)
        return True
