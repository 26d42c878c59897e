"""Between a record and a game as the page holds it. What only the page knows stands in tags that begin with Henka."""

import json
import re

from henka.engine.records import Ending, Record
from henka.engine.records.record import DRAW, UNFINISHED, WINS

from ..answers import Json, RequestError
from ..board.moves import load_board
from ..questions import field, number, pair, variant_of
from ..thinking.levels import LEVELS
from .trees import Tree, describe_tree

FORMAT = 1
KINDS = ("game", "record", "analysis")
_OWN = "Henka"
_CLOCK = ("main", "increment", "byoyomi")
_LONGEST_CLOCK = 999_999
_PGN_TAG = re.compile(r"\w+", re.ASCII)
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d:\d\d))?", re.ASCII)


def describe_heading(record: Record, is_kept: bool) -> Json:
    """Only a kept file's own tags are believed."""
    tags = {name: value for name, value in record.tags.items() if not name.startswith(_OWN)}
    own = record.tags if is_kept else {}
    if own.get("HenkaFormat", str(FORMAT)) != str(FORMAT):
        raise RequestError("this game was kept by a newer Henka, which is needed to open it")
    kind = own.get("HenkaKind", "")
    clock = _numbers(own.get("HenkaClock", ""), len(_CLOCK), _LONGEST_CLOCK)
    ending = record.ending
    return {
        "variant": record.variant,
        "kind": kind if kind in KINDS else "record" if record.plies else "analysis",
        "players": [record.first, record.second],
        "levels": _numbers(own.get("HenkaLevels", ""), 2, len(LEVELS)) or [0, 0],
        "clock": clock and dict(zip(_CLOCK, clock, strict=True)),
        "date": _take_moment(tags),
        "tags": tags | _foreign_tags(own.get("HenkaTags", "{}")),
        "ending": None if ending.result == UNFINISHED else {"winner": ending.winner, "reason": ending.reason},
    }


def describe_game(record: Record, is_kept: bool) -> Json:
    board = load_board(record.variant, record.start, [])
    game = describe_heading(record, is_kept) | describe_tree(record) | {"start": board.sfen(), "turn": board.turn}
    return game | {"end": 0} if is_kept and record.tags.get("HenkaEnd") == "0" else game


def record_of(game: Json, is_kept: bool, with_commands: bool = True) -> Record:
    """Check the page's game, and make a record of it."""
    variant, kind = variant_of(game), field(game, "kind", str)
    if kind not in KINDS:
        raise RequestError(f"the request's kind is not one of {', '.join(KINDS)}")
    first, second = pair(game, "players", str)
    tags = field(game, "tags", dict, {})
    record = Record(
        variant=variant,
        start=load_board(variant, field(game, "start", str), []).sfen(),
        first=first,
        second=second,
        tags={name: field(tags, name, str) for name in tags if not name.startswith(_OWN)},
        ending=_ending(field(game, "ending", dict, {})),
    )
    if moment := _MOMENT.fullmatch(field(game, "date", str, "")):
        record.tags |= {"Date": moment[1].replace("-", ".")} | ({"Time": moment[2]} if moment[2] else {})
    size = len(field(game, "nodes", list))
    end = None if kind == "analysis" else number(game, "end", 0, size)
    if is_kept:
        # PGN has no names for the headers that only KIF knows.
        foreign = {name: record.tags.pop(name) for name in list(record.tags) if not _PGN_TAG.fullmatch(name)}
        record.tags |= _own_tags(game) | ({"HenkaTags": json.dumps(foreign, ensure_ascii=False)} if foreign else {})
        if end == 0 and size:
            # PGN has no variation without a move to stand for, so those that were all taken back are the main line.
            record.tags["HenkaEnd"], end = "0", None
    Tree(game, with_commands).fill(record, end)
    return record


def _own_tags(game: Json) -> dict[str, str]:
    tags = {"HenkaFormat": str(FORMAT), "HenkaKind": game["kind"]}
    if any(levels := pair(game, "levels", int)):
        tags["HenkaLevels"] = " ".join(map(str, levels))
    if clock := field(game, "clock", dict, {}):
        tags["HenkaClock"] = " ".join(str(number(clock, name, 0, _LONGEST_CLOCK)) for name in _CLOCK)
    return tags


def _foreign_tags(text: str) -> dict[str, str]:
    try:
        return {name: str(value) for name, value in json.loads(text).items()}
    except (ValueError, AttributeError, RecursionError):
        raise RequestError("the game's HenkaTags are not an object in JSON") from None


def _ending(ending: Json) -> Ending:
    if not ending:
        return Ending()
    result = DRAW if ending.get("winner") is None else WINS[number(ending, "winner", 0, 1)]
    return Ending(result, field(ending, "reason", str, ""))


def _numbers(text: str, count: int, most: int) -> list[int] | None:
    """Return None unless there are just so many, all in range: a person may have edited the file."""
    numbers = [int(word) for word in text.split() if re.fullmatch("[0-9]{1,9}", word)]
    return numbers if len(numbers) == count and max(numbers) <= most else None


def _take_moment(tags: dict[str, str]) -> str:
    """Move the date and the time out of the tags, if they are whole."""
    date = tags.get("Date", "").replace(".", "-")
    if not _MOMENT.fullmatch(date):
        return ""
    del tags["Date"]
    return f"{date}T{tags.pop('Time')}" if _MOMENT.fullmatch(f"{date}T{tags.get('Time')}") else date
