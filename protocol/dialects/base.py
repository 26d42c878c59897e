"""What the dialects of the USI and UCI family have in common, and where they may differ."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from henka.engine import Analysis, Move, Side

from ..options import Option
from ..session import Session


class Dialect(ABC):
    name: str
    """Its greeting."""
    no_move: str
    clock_prefixes: tuple[str, str]
    """By side."""
    declares: bool
    """Whether it has words for a declaration and a resignation."""
    reports_result: bool
    """Whether `go` tells that the game is over, for managers that do not know the rules."""
    solves_mating_problems: bool
    offers_ponder_move = True
    prepays_increment = False
    """Whether its managers mostly let the mover spend this move's increment."""
    file_type = "string"

    @abstractmethod
    def move(self, move: Move) -> str: ...

    @abstractmethod
    def score(self, analysis: Analysis) -> str: ...

    def commands(self, session: Session) -> dict[str, Callable[[str], None]]:
        """Return the commands that only this dialect has. Each takes the text after its name, and runs in order."""
        return {}

    def option_name(self, option: Option) -> str:
        return option.name

    def clock_names(self, side: Side, suffix: str) -> tuple[str, str]:
        return self.clock_prefixes[side] + suffix, f"p{side + 1}{suffix}"

    def declaration(self, option: Option) -> str:
        words = [
            "option name",
            self.option_name(option),
            "type",
            self.file_type if option.kind == "file" else option.kind,
        ]
        if option.kind != "button":
            words += ["default", option.default]
        if option.kind == "spin":
            words.append(f"min {option.bounds[0]} max {option.bounds[1]}")
        return " ".join(words + [f"var {choice}" for choice in option.choices])

    def info(self, analysis: Analysis, *, numbers_lines: bool, wdl: tuple[int, int, int] | None) -> str:
        words = [f"info depth {analysis.depth} seldepth {analysis.seldepth}"]
        if numbers_lines:
            words.append(f"multipv {analysis.multipv}")
        words.append(f"score {self.score(analysis)}" + (" lowerbound" if analysis.is_lower_bound else ""))
        if wdl:
            words += ["wdl", *map(str, wdl)]
        speed = _speed(analysis.nodes, analysis.time)
        words.append(f"nodes {analysis.nodes} nps {speed} hashfull {analysis.hashfull} time {int(analysis.time)}")
        if analysis.pv:
            words += ["pv", *map(self.move, analysis.pv)]
        return " ".join(words)

    def progress(self, nodes: int, milliseconds: float) -> str:
        return f"info time {int(milliseconds)} nodes {nodes} nps {_speed(nodes, milliseconds)}"


def _speed(nodes: int, milliseconds: float) -> int:
    return round(1000 * nodes / max(milliseconds, 0.001))
