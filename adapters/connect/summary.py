"""The terms of a game, as a server's `Game_Summary` offers them."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from henka.adapters.common.text import excerpt
from henka.engine import Side
from henka.engine.records import Record, RecordError, parse_records
from henka.engine.records.japanese.csa_reader import SIGNS
from henka.engine.records.movement import SHOGI
from henka.engine.variant import DEFAULT_ENTERING_KING_RULE, NO_ENTERING_KING

from .clock import TimeRule

_NUMBER = r"\d{1,12}(?:\.\d{1,9})?"
_UNITS = {"msec": 0.001, "sec": 1.0, "min": 60.0}
# In such a game shogi-server announces minutes but counts seconds, and gives no byoyomi.
_STOPWATCH_GAME = re.compile(r"-\d+-0\d+\+")


@dataclass(frozen=True)
class Summary:
    game_id: str
    side: Side
    times: tuple[TimeRule, TimeRule]
    max_moves: int
    """0 is no limit."""
    entering_king: str
    record: Record
    """The players, the first position and the moves made so far."""


def game_id(lines: Sequence[str]) -> str:
    return next((line.removeprefix("Game_ID:").strip() for line in lines if line.startswith("Game_ID:")), "")


def read_summary(lines: Sequence[str]) -> Summary:
    """Read what stands between BEGIN and END. Raise ValueError, which names the cause, unless it can be played."""
    blocks: dict[str, list[str]] = {"": []}
    block = ""
    for line in lines:
        if line.startswith(("BEGIN ", "END ")):
            block = line.removeprefix("BEGIN ").strip() if line.startswith("BEGIN ") else ""
        else:
            blocks.setdefault(block, []).append(line)
    terms, name = _fields(blocks[""]), game_id(lines)
    if not terms.get("Format", "Shogi").startswith("Shogi"):
        raise ValueError(f"its format is {excerpt(terms['Format'], 40)}, not Shogi")
    if terms.get("Your_Turn") not in tuple(SIGNS):
        raise ValueError("its Your_Turn is neither + nor -")
    first, second = (
        _time_rule(_fields(blocks.get("Time", []) + blocks.get(f"Time{sign}", [])), name) for sign in SIGNS
    )
    record = _position(blocks.get("Position", []), (first, second))
    record.first, record.second = (excerpt(terms.get(f"Name{sign}", "")) for sign in SIGNS)
    rule = DEFAULT_ENTERING_KING_RULE if terms.get("Declaration", "").startswith("Jishogi") else NO_ENTERING_KING
    side = Side(SIGNS.index(terms["Your_Turn"]))
    return Summary(name, side, (first, second), int(_number(terms, "Max_Moves")), rule, record)


def _fields(lines: Sequence[str]) -> dict[str, str]:
    return {key.strip(): value.strip() for key, _, value in (line.partition(":") for line in lines)}


def _number(fields: dict[str, str], key: str) -> float:
    if not re.fullmatch(_NUMBER, text := fields.get(key, "0"), re.ASCII):
        raise ValueError(f"its {key} is {excerpt(text, 40)!r}, not a number")
    return float(text)


def _time_rule(fields: dict[str, str], name: str) -> TimeRule:
    text = fields.get("Time_Unit", "1sec")
    found = re.fullmatch(rf"({_NUMBER})? ?({'|'.join(_UNITS)})", text, re.ASCII)
    if not (found and (unit := float(found[1] or 1) * _UNITS[found[2]])):
        raise ValueError(f"its Time_Unit is {excerpt(text, 40)!r}, not a number of min, sec or msec")
    if text == "1min" and _STOPWATCH_GAME.search(name):
        return TimeRule(_number(fields, "Total_Time"))
    keys = ("Total_Time", "Increment", "Byoyomi", "Delay", "Least_Time_Per_Move")
    total, increment, byoyomi, delay, least = (unit * _number(fields, key) for key in keys)
    total = total if total or increment or byoyomi else math.inf
    return TimeRule(total, increment, byoyomi, delay, least, unit, fields.get("Time_Roundup") == "YES")


def _position(lines: Sequence[str], times: Sequence[TimeRule]) -> Record:
    if not any(line.startswith("P") for line in lines):
        raise ValueError("it has no position")
    try:
        record, *others = parse_records("\n".join(["V2.2", *lines]), SHOGI)
        turn = record.board().root().turn
    except ValueError as error:
        raise ValueError(f"its position is wrong: {error.cause if isinstance(error, RecordError) else error}") from None
    if others or record.ending.reason:
        raise ValueError("its position is not that of one game under way")
    for index, ply in enumerate(record.plies):
        # A record's times are in seconds, and the summary's in the mover's unit.
        ply.time = ply.time and round(ply.time * times[(turn + index) % 2].unit)
    return Record(record.plies, variant=SHOGI, start=record.start)
