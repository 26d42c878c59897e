"""A finished game, as a line of `games.jsonl` holds it."""

from dataclasses import dataclass, field, fields
from typing import Any, Self

RESULTS = ("1-0", "0-1", "1/2-1/2")  # indexed by the winning side, then the draw
FORFEITS = ("time", "crash", "stall", "illegal-move", "false-declaration")


@dataclass(frozen=True, slots=True)
class GameRecord:
    game: int  # from 1; games 1 and 2 are a pair, then 3 and 4
    first: str
    second: str
    result: str
    reason: str
    time_used: list[float]  # seconds, for the first player and the second
    variant: str
    start: str
    moves: list[str]
    detail: str = ""
    started: str = ""
    seconds: float = 0.0
    opening: int = 0
    opening_plies: int = 0  # so many of the moves came from the opening
    # For the first player and the second.
    ponder_hits: list[int] = field(default_factory=lambda: [0, 0])
    ponder_misses: list[int] = field(default_factory=lambda: [0, 0])
    # These run parallel to `moves`.
    scores: list[int | None] = field(default_factory=list)
    depths: list[int | None] = field(default_factory=list)
    nodes: list[int | None] = field(default_factory=list)
    times: list[int | None] = field(default_factory=list)
    clocks: list[int | None] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _FIELDS}

    @classmethod
    def from_json(cls, line: dict[str, Any]) -> Self:
        """Raise ValueError unless this is a game. Fields that a later release added are passed over."""
        for name, kind in _REQUIRED.items():
            if not isinstance(line.get(name), kind):
                raise ValueError(f"its {name!r} is missing or of the wrong type")
        record = cls(**{name: line[name] for name in _FIELDS if name in line})
        if record.game < 1 or record.result not in RESULTS:
            raise ValueError("its 'game' or 'result' is impossible")
        if [isinstance(seconds, int | float) for seconds in record.time_used] != [True, True]:
            raise ValueError("its 'time_used' is not two numbers")
        return record


_FIELDS = [each.name for each in fields(GameRecord)]
_REQUIRED: dict[str, type] = {"game": int, "time_used": list, "moves": list} | dict.fromkeys(
    ("first", "second", "result", "reason", "variant", "start"), str
)
