"""Reads PGN, and its shogi cousin PSN."""

import functools
import json
import re
from collections.abc import Iterator
from itertools import islice

from ...text import quoted
from ...variant import VARIANTS, get_variant, likeliest_variants
from ..builder import Plus
from ..errors import RecordError
from ..japanese.handicaps import starts_named
from ..movement import SHOGI
from ..record import RESULTS, UNFINISHED, Record
from .movetext import RESULT, Attempt, first_that_fits, lift_continuations, read_movetext

# These say something of the game itself, so that they are not among a record's tags.
STRUCTURAL_TAGS = frozenset(
    (
        "white",
        "black",
        "sente",
        "gote",
        "result",
        "variant",
        "setup",
        "fen",
        "sfen",
        "plycount",
        "termination",
        "reason",
    )
)
# Holds, as a JSON object, the tags whose names PGN does not allow, such as many of KIF's headers.
OTHER_TAGS = "HenkaTags"
_KNOWN_TAGS = {name.lower(): name for name in ("Event", "Site", "Date", "Time", "Round", "TimeControl")}
_UNKNOWN_VALUES = ("", "?", "????.??.??")
_REASONS = {
    "time forfeit": "time",
    "rules infraction": "illegal-move",
    "illegal move": "illegal-move",
    "adjudication": "adjudication",
    "abandoned": "crash",
    "stalled connection": "stall",
}
_NUMBERS = {"two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7", "eight": "8", "ten": "10"}
_HANDICAP_SYNONYMS = {"left-lance": "lance", "rook-bishop": "2", "right-5": "5"}
_NO_HANDICAP = ("", "even", "none", "no", "0", "hirate")

# The lone quote is for programs that do not escape one.
_TAG = r"""\[[^\S\n]*+(\w++)[^\S\n]*+["“]((?:[^"”\\\n]++|\\.|["”](?![^\S\n]*+\]))*+)["”][^\S\n]*+\]"""
SIGNATURE = r"""\[[^\S\n]*+\w++[^\S\n]++["“]"""
_HEADING = re.compile(rf"(?:\s++|(?:\#|^%).*+|;.*+(?=\s*+\[))*+{_TAG}", re.MULTILINE)
# A comment that has been left open ends before the next game's tags.
_COMMENT = rf"\{{[^{{}}]*+\}}|\{{(?:[^}}\n]++|\n(?![^\S\n]*+{SIGNATURE}))*+\}}?"
_LANDMARK = re.compile(
    rf"(?=[\[{{;#%(10½*)])(?:(?P<tag>{_TAG}|{SIGNATURE}.*+)|{_COMMENT}|(?:;|(?<!\S)\#|^%).*+"
    rf"|(?P<open>\()|(?P<close>\))|(?P<result>(?<![^\s}})])(?:{RESULT})(?![^\s\[])))",
    re.MULTILINE,
)
# Outside a remark, a dot follows a move's number.
_BARE_LINE = re.compile(
    r'^(?:[^\S\n]|["“]|\{[^}\n]*+\})*+(?!moves\s*(?:[#;]|$))\+?\w(?:[^\n.#;{]++|\{[^}\n]*+\})*+(?:[#;].*+)?$',
    re.MULTILINE | re.IGNORECASE,
)
_LISTED_LINES = 10
_XBOARD_EVENT = re.compile("computer (?:chess|shogi) game|edited game")
_CONTENT = re.compile(r"(?:\s++|[;#%].*+|\{[^}]*+\})*+(?=\S)")


def split(text: str) -> Iterator[tuple[int, str]]:
    """A game ends with its result or, if that is missing, where tags follow its moves or come again after a gap."""
    start = depth = gap = 0
    heading_end = None
    named_at: dict[str, int] = {}
    for found in _LANDMARK.finditer(text):
        kind = found.lastgroup
        if kind == "tag":
            if heading_end is None or _CONTENT.match(text, heading_end, found.start()):
                if heading_end is not None:
                    yield start, text[start : found.start()]
                start, depth = found.start(), 0
            elif text.count("\n", heading_end, found.start()) > 1:
                gap = found.start()
            if start <= named_at.get(found[2], -1) < gap:
                yield start, text[start:gap]
                start = gap
            named_at[found[2]], heading_end = found.start(), found.end()
        elif kind == "result" and depth <= 0:
            yield start, text[start : found.end()]
            start, heading_end = found.end(), None
        else:
            depth += (kind == "open") - (kind == "close")
    if _CONTENT.match(text, start):
        yield start, text[start:]


def read(text: str, variant: str, wanted_plies: int | None) -> Record:
    tags: dict[str, str] = {}
    given: dict[str, str] = {}
    lines: dict[str, int] = {}
    offset = 0
    while tag := _HEADING.match(text, offset):
        offset, name, value = tag.end(), tag[1].lower(), re.sub(r'\\(["\\])', r"\1", tag[2]).strip()
        if value in _UNKNOWN_VALUES:
            continue
        if tag[1] == OTHER_TAGS:
            tags |= _other_tags(value)
        elif name not in STRUCTURAL_TAGS:
            tags[_KNOWN_TAGS.get(name, tag[1])] = value
        if (name in STRUCTURAL_TAGS or name == "handicap") and name not in given:
            given[name], lines[name] = value, text.count("\n", 0, offset) + 1
    start, reason = _first_position(given, lines.get("handicap", 1)), _reason(given)
    play = functools.partial(read_movetext, text, offset, reason)
    line = lines.get("sfen", lines.get("fen", 1))
    variants = _variants(given, start, variant, lines.get("variant", 1))
    if not offset:
        _refuse_a_list(text, variants)
    plus = _writers_plus(given, tags)
    record = first_that_fits((Attempt(name, start, line, play, plus) for name in variants), wanted_plies)
    colours = [name for name in given if name in ("white", "black")]
    # In PSN, which has an SFEN and no FEN, Black is Sente, and is named first.
    is_psn = colours[:1] == ["black"] and "sfen" in given and "fen" not in given
    record.first = given.get("sente", given.get("black" if is_psn else "white", ""))
    record.second = given.get("gote", given.get("white" if is_psn else "black", ""))
    record.tags = tags
    ending = record.ending
    if (tagged := given.get("result", UNFINISHED)) in RESULTS and tagged != UNFINISHED:
        if ending.result not in (UNFINISHED, tagged):
            raise RecordError(f"the Result tag says {tagged}, and the moves end in {ending.result}", lines["result"])
        ending.result = tagged
    ending.reason = reason or ending.reason
    lift_continuations(record)
    return record


def _other_tags(text: str) -> dict[str, str]:
    try:
        return {name: str(value) for name, value in json.loads(text).items()}
    except (ValueError, AttributeError, RecursionError):
        return {OTHER_TAGS: text}


def _refuse_a_list(text: str, variants: list[str]) -> None:
    """Lines of bare moves continue one another, unless each could be a game."""
    lines = list(islice(_BARE_LINE.finditer(text), _LISTED_LINES))
    try:
        for line in lines if len(lines) > 1 else ():
            play = functools.partial(read_movetext, line[0], 0, "")
            first_that_fits((Attempt(name, "startpos", 1, play) for name in variants), None)
    except RecordError:
        return
    if len(lines) > 1:
        cause = "each line could be a game of its own; begin each with `startpos`, or put one game on one line"
        raise RecordError(cause, text.count("\n", 0, lines[1].start()) + 1)


def _writers_plus(given: dict[str, str], tags: dict[str, str]) -> Plus:
    """Tell by the tags whether PyChess wrote the game, or XBoard or cutechess."""
    origin = f"{tags.get('Event', '')} {tags.get('Site', '')}".lower()
    if "pychess" in origin:
        return Plus.CHECK
    is_cutechess = tags.keys() & {"GameStartTime", "GameDuration"} or re.search(r"\] [wb] - \d+$", given.get("fen", ""))
    return Plus.PROMOTION if is_cutechess or _XBOARD_EVENT.match(origin) else Plus.UNKNOWN


def _first_position(given: dict[str, str], handicap_line: int) -> str:
    if start := given.get("sfen") or given.get("fen"):
        return start if " " in start or start == "startpos" else f"{start} b - 1"  # PSN may give the board alone
    handicap = given.get("handicap", "")
    words = re.findall(r"[^\W_]+", re.sub(r"pieces?|handicap|\band\b", " ", handicap.lower()))
    name = "-".join(_NUMBERS.get(word, word) for word in words)
    if name in _NO_HANDICAP:
        return "startpos"
    name, known = _HANDICAP_SYNONYMS.get(name, name), get_variant(SHOGI).handicaps
    starts = [known[key] for key in (name, f"{name}-piece") if key in known] or starts_named(handicap, False)
    if len(starts) != 1:
        raise RecordError(f"the handicap {quoted(handicap)} is unknown, and there is no SFEN tag", handicap_line)
    return starts[0]


def _variants(given: dict[str, str], start: str, preferred: str, line: int) -> list[str]:
    named = given.get("variant", "standard").lower()
    if named in VARIANTS:
        return [named]
    if named not in ("standard", "from position"):  # as lishogi has it
        raise RecordError(f"the game's variant is not one of {', '.join(VARIANTS)}, but {quoted(named)}", line)
    return likeliest_variants(start, SHOGI if given.keys() & {"variant", "sente", "gote"} else preferred)


def _reason(given: dict[str, str]) -> str:
    if re.fullmatch("[a-z-]+", given.get("reason", "")):
        return given["reason"]
    return _REASONS.get(given.get("termination", "").lower(), "")
