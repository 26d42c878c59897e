"""What the user asked for."""

from dataclasses import dataclass, field
from pathlib import Path

from henka.adapters.match.game.clock import Limit
from henka.adapters.match.stats.sprt import Sprt


@dataclass(frozen=True)
class EngineSettings:
    name: str
    limit: Limit
    command: tuple[str, ...] = ()  # empty for a build of Henka
    arguments: tuple[str, ...] = ()
    revision: str | None = None
    directory: str | None = None
    protocol: str = "usi"
    options: tuple[tuple[str, str], ...] = ()
    init_lines: tuple[str, ...] = ()
    restart: bool = False


@dataclass(frozen=True)
class ResignRule:
    movecount: int
    score: int
    twosided: bool = False


@dataclass(frozen=True)
class DrawRule:
    movenumber: int
    movecount: int
    score: int


@dataclass(frozen=True)
class Rules:
    """All that the referee needs to know besides the players and the opening."""

    variant: str
    max_plies: int = 0
    resign: ResignRule | None = None
    draw: DrawRule | None = None


@dataclass(frozen=True)
class Timeouts:
    """Seconds that an engine gets while no clock runs."""

    startup: float = 10.0  # until `usiok` or `uciok`
    ready: float = 20.0  # until `readyok`
    silence: float = 30.0  # between two lines, in a search limited only by depth or nodes


@dataclass(frozen=True)
class OpeningSettings:
    file: Path | None = None
    shuffled: bool = False
    start: int = 1
    plies: int | None = None


@dataclass(frozen=True)
class Settings:
    rules: Rules
    engines: tuple[EngineSettings, ...]
    games: int | None  # None: until the SPRT ends
    openings: OpeningSettings = field(default_factory=OpeningSettings)
    seed: int = 0
    gauntlet: int = 0  # so many leading engines meet all the others; 0 is a round-robin
    sprt: Sprt | None = None
    timeouts: Timeouts = field(default_factory=Timeouts)
    concurrency: int | None = None
    scheduler: str | None = None
    out: Path | None = None
    log: Path | None = None
    pgn: Path | None = None
    event: str = "Henka match"
    site: str = "?"
    report_interval: int = 10
    notes: tuple[str, ...] = ()  # what the user should know about how the command line was read
