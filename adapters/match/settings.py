"""What the user asked for."""

from dataclasses import dataclass, field
from pathlib import Path

from henka.adapters.engines.dialects import DEFAULT_PROTOCOL
from henka.adapters.match.game.clock import Limit
from henka.adapters.match.stats.sprt import Sprt
from henka.engine.variant import DEFAULT_ENTERING_KING_RULE, get_variant

FORMAT = 3  # of a match's folder


@dataclass(frozen=True)
class EngineSettings:
    name: str
    limit: Limit
    command: tuple[str, ...] = ()  # empty for a build of Henka
    arguments: tuple[str, ...] = ()
    revision: str | None = None
    directory: str | None = None
    protocol: str = DEFAULT_PROTOCOL
    options: tuple[tuple[str, str], ...] = ()
    init_lines: tuple[str, ...] = ()
    restart: bool = False
    ponders: bool = False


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
    entering_king: str = DEFAULT_ENTERING_KING_RULE
    format: int = FORMAT  # of the folder that the match began in, whose rules it keeps
    counts_opening: bool = True  # whether an opening's moves are among the `max_plies`

    def last_ply(self, opening_plies: int) -> int:
        """Return after how many moves, an opening's included, a game is drawn; 0 if after none."""
        return self.max_plies and self.max_plies + (0 if self.counts_opening else opening_plies)

    @property
    def allows_prepaid_increment(self) -> bool:
        """Whether a USI engine has `btime + binc` for its move, rather than `btime`."""
        return self.format > 1

    @property
    def tells_entering_king(self) -> bool:
        """Whether engines are told the rule, and so may declare outside USI too."""
        return self.format > 1

    @property
    def numbers_moves_from_position(self) -> bool:
        return self.format > 1

    @property
    def plays_random_openings(self) -> bool:
        """Whether a random opening is its moves, rather than the position after them."""
        return self.format > 2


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
    encoding: str | None = None
    position: str | None = None  # where random openings begin, if not at the game's own start

    def random_plies(self, variant: str) -> int:
        return get_variant(variant).opening_plies if self.plies is None else self.plies


@dataclass(frozen=True)
class OutputFile:
    path: Path
    appends: bool = True  # if not, a new match empties it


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
    log: OutputFile | None = None
    pgn: OutputFile | None = None
    epd: OutputFile | None = None
    event: str = "Henka match"
    site: str = "?"
    report_interval: int = 10
    prints_json: bool = False
    is_strict: bool | None = None  # None: a new match is, and an earlier one goes on as it ran
    allows_repeats: bool = False
    directory: Path | None = None  # where the match ran before, and its engines' relative paths begin
    trusts_moved_files: bool = False  # options name the same files as before, though the folder may lack digests
    notes: tuple[str, ...] = ()  # what the user should know about how the command line was read
