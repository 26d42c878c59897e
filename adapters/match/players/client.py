"""Setting an engine up for a match."""

from henka.adapters.common.text import excerpt
from henka.adapters.engines.client import EngineClient
from henka.adapters.engines.errors import EngineFaultError
from henka.adapters.engines.process import EngineProcess
from henka.adapters.engines.replies import allowed_values
from henka.adapters.match.game.clock import Clock
from henka.adapters.match.settings import EngineSettings, Rules, Timeouts
from henka.engine import Board
from henka.engine.variant import DEFAULT_ENTERING_KING_RULE
from henka.protocol.options import option_key

_MAX_MOVES = "MaxMovesToDraw"
_ENTERING_KING = "EnteringKingRule"


class PlayerClient(EngineClient):
    """A client that knows the user's settings for its engine. The user's own options displace ours."""

    def __init__(self, process: EngineProcess, settings: EngineSettings, timeouts: Timeouts) -> None:
        super().__init__(process, settings.protocol, timeouts.ready)
        self.settings = settings
        self.timeouts = timeouts
        self.warnings: list[str] = []
        self.refusals: list[str] = []  # those of the warnings that mean that an option is not in force
        self._chosen = {option_key(name): value for name, value in settings.options}
        self._suggested: dict[str, str] = {}
        self._owes_move = False

    def set_up(self, rules: Rules) -> None:
        """Greet the engine, select the game and set the options."""
        self.greet()
        self.configure(rules)

    def greet(self) -> None:
        self._note_refusals(self.handshake(self.timeouts.startup, self.settings.init_lines))

    def configure(self, rules: Rules) -> None:
        limits = Clock(self.settings.limit).limits()
        if cause := self.dialect.unsupported(limits):
            raise EngineFaultError("crash", cause)
        if caveat := self.dialect.caveat(limits):
            self.warnings.append(caveat)
        if "variant" not in self._chosen:
            self._select_variant(rules.variant)
        if not self.settings.ponders:
            self._suggest("Ponder", "false")
        elif "ponder" not in self._chosen:
            self._demand("Ponder", "true")
        self._tell_rules(rules)
        for name, value in self.settings.options:
            self._demand(name, value)
        self._note_refusals(self.synchronize())
        self.warnings += self.refusals

    def _note_refusals(self, complaints: list[str]) -> None:
        self.refusals += [f"says: {complaint}" for complaint in complaints]

    def is_ready_with(self, settings: EngineSettings) -> bool:
        """Between two games, set the options that a tuner has changed, and ask whether the engine is ready."""
        if self._owes_move or self.dialect.needs_restart(Clock(settings.limit).limits()):
            return False
        changed = [option for option in settings.options if option not in self.settings.options]
        self.settings = settings
        try:
            for name, value in changed:
                self._demand(name, value)
            self.synchronize()
        except EngineFaultError:
            return False
        return True

    def abandon(self, timeout: float | None = None) -> None:
        self._owes_move = True
        super().abandon(timeout)
        self._owes_move = False

    def begin_game(self, root: Board, last_ply: int) -> None:
        """The game is drawn `last_ply` moves after its first position, unless that is 0."""
        # Engines count a game's plies from the move number of that position, which a FEN may round.
        if self._suggest_length(last_ply and last_ply + Board(root.variant, self.dialect.spell_board(root)).ply()):
            self.synchronize()
        self.new_game()

    def _select_variant(self, variant: str) -> None:
        offered = self.dialect.variants()
        if offered is None:
            if not self.dialect.implies(variant):
                self.warnings.append(f"declares neither USI_Variant nor UCI_Variant, and may not play {variant}")
            return
        spellings = {spelling.lower(): spelling for spelling in offered or [variant]}
        if variant not in spellings:
            raise EngineFaultError("crash", f"does not offer {variant} among its variants")
        self.send(*self.dialect.select_variant(spellings[variant]))

    def _tell_rules(self, rules: Rules) -> None:
        self._suggest_length(rules.max_plies)
        if (chosen := self._chosen.get(option_key(_MAX_MOVES), "0")) not in ("0", str(rules.max_plies)):
            self.warnings.append(f"has {_MAX_MOVES} {chosen}, but the referee has --max-plies {rules.max_plies}")
        elif chosen != "0" and rules.numbers_moves_from_position:
            del self._chosen[option_key(_MAX_MOVES)]  # the same limit, which each opening's move number shifts
        if self.dialect.prepays_increment and not rules.allows_prepaid_increment:
            self.dialect.prepays_increment = False
            self._suggest("IncrementAfterMove", "true")
        rule = rules.entering_king
        if (chosen := self._chosen.get(option_key(_ENTERING_KING), rule)).lower() != rule.lower():
            self.warnings.append(f"has {_ENTERING_KING} {chosen}, but the referee has --entering-king {rule}")
        elif rules.tells_entering_king and self.dialect.declared_name(_ENTERING_KING):
            if option_key(_ENTERING_KING) not in self._chosen:
                self._demand(_ENTERING_KING, rule)
        elif rule != DEFAULT_ENTERING_KING_RULE:
            self.warnings.append(f"declares no option {_ENTERING_KING}, so it cannot be told of {rule}")

    def _demand(self, name: str, value: str) -> None:
        """Set an option, and note it if the engine's declarations leave no room for it."""
        known = self.dialect.declared_name(name) or self.dialect.implied_options.get(option_key(name))
        if not known:
            self.refusals.append(f"declares no option {name!r}")
        elif allowed := allowed_values(self.option_types.get(known, ""), value):
            self.refusals.append(f"declares {excerpt(known)} as {excerpt(allowed)}, not {value!r}")
        self.set_option(known or name, value)

    def _suggest_length(self, plies: int) -> bool:
        # An engine that refused the number would keep an earlier one, and call a draw before the referee does.
        is_beyond = allowed_values(self.option_types.get(self.dialect.declared_name(_MAX_MOVES) or "", ""), str(plies))
        return self._suggest(_MAX_MOVES, "0" if is_beyond else str(plies))

    def _suggest(self, name: str, value: str) -> bool:
        """Set an option, if the engine has it, the user left it alone and the value is new."""
        declared = self.dialect.declared_name(name)
        if not declared or option_key(name) in self._chosen or self._suggested.get(name) == value:
            return False
        self._suggested[name] = value
        self.set_option(declared, value)
        return True
