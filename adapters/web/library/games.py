"""Between a record and a game as the page holds it. What only the page knows stands in tags that begin with Henka."""

import json
import re
from dataclasses import replace

from henka.engine.records import Record
from henka.engine.records.record import DRAW, UNFINISHED, WINS

from ..answers import Json, RequestError
from ..board.moves import load_board
from ..questions import field, number, pair, variant_of
from ..thinking.levels import GUEST_LEVEL
from .trees import Tree, describe_tree

FORMAT = 1
KINDS = ("game", "record", "analysis")
_OWN = "Henka"
_CLOCK = ("main", "increment", "byoyomi")
_LONGEST_CLOCK = 999_999
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d:\d\d))?", re.ASCII)


def describe_heading(record: Record, is_kept: bool) -> Json:
    """Only a kept file's own tags are believed."""
    tags = {name: value for name, value in record.tags.items() if not name.startswith(_OWN)}
    own = record.tags if is_kept else {}
    order = own.get("HenkaOrder", "")
    tags = dict(sorted(tags.items(), key=lambda tag: order.find(_listed(tag[0])) % (len(order) + 1)))
    if own.get("HenkaFormat", str(FORMAT)) != str(FORMAT):
        raise RequestError("this game was kept by a newer Henka, which is needed to open it")
    kind, ending = own.get("HenkaKind", ""), record.ending
    if kind not in KINDS:
        kind = "record" if record.plies or ending.variations or ending.result != UNFINISHED else "analysis"
    clock = _numbers(own.get("HenkaClock", ""), len(_CLOCK), _LONGEST_CLOCK)
    has_result = ending.result != UNFINISHED and kind != "analysis"
    return {
        "variant": record.variant,
        "kind": kind,
        "players": [record.first, record.second],
        "levels": _numbers(own.get("HenkaLevels", ""), 2, GUEST_LEVEL) or [0, 0],
        "clock": clock and dict(zip(_CLOCK, clock, strict=True)),
        "date": _moment(tags),
        "tags": tags,
        "ending": {"winner": ending.winner, "reason": ending.reason} if has_result else None,
    }


def describe_game(record: Record, is_kept: bool) -> Json:
    board = load_board(record.variant, record.start, [])
    heading = describe_heading(record, is_kept)
    close = replace(record.ending, result=UNFINISHED, reason="") if heading["ending"] else record.ending
    tree = describe_tree(record, close, ends_at_root=is_kept and record.tags.get("HenkaEnd") == "0")
    return heading | tree | {"start": board.sfen(), "turn": board.turn}


def record_of(game: Json, is_kept: bool) -> Record:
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
    )
    if "Date" not in tags and (moment := _MOMENT.fullmatch(field(game, "date", str, ""))):
        record.tags |= {"Date": moment[1].replace("-", ".")} | ({"Time": moment[2]} if moment[2] else {})
    size = len(field(game, "nodes", list))
    end = None if kind == "analysis" else number(game, "end", 0, size)
    if is_kept:
        # PGN has an order of its own for tags, and an export as KIF or CSA must have the record's.
        order = {"HenkaOrder": " ".join(map(_listed, record.tags))} if record.tags.keys() - {"Date", "Time"} else {}
        record.tags |= _own_tags(game) | order
        if end == 0 and size:
            # PGN has no variation without a move to stand for, so those that were all taken back are the main line.
            record.tags["HenkaEnd"], end = "0", None
    Tree(game).fill(record, end)
    if ending := field(game, "ending", dict, {}):
        record.ending.result = DRAW if ending.get("winner") is None else WINS[number(ending, "winner", 0, 1)]
        record.ending.reason = field(ending, "reason", str, "")
    return record


def losses_outside_the_store(game: Json) -> list[str]:
    """Name what only a kept file's own tags hold."""
    return ["the time control is left out"] if field(game, "clock", dict, {}) else []


def _own_tags(game: Json) -> dict[str, str]:
    tags = {"HenkaFormat": str(FORMAT), "HenkaKind": game["kind"]}
    if any(levels := pair(game, "levels", int)):
        tags["HenkaLevels"] = " ".join(map(str, levels))
    if clock := field(game, "clock", dict, {}):
        tags["HenkaClock"] = " ".join(str(number(clock, name, 0, _LONGEST_CLOCK)) for name in _CLOCK)
    return tags


def _listed(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)


def _numbers(text: str, count: int, most: int) -> list[int] | None:
    """Return None unless there are just so many, all in range: a person may have edited the file."""
    numbers = [int(word) for word in text.split() if re.fullmatch("[0-9]{1,9}", word)]
    return numbers if len(numbers) == count and max(numbers) <= most else None


def _moment(tags: dict[str, str]) -> str:
    """Return as much of the date and the time as is whole."""
    date = tags.get("Date", "").replace(".", "-")
    return next((text for text in (f"{date}T{tags.get('Time')}", date) if _MOMENT.fullmatch(text)), "")
