"""Reads a position and its moves from a line: a USI command, an SFEN or FEN, EPD, a line of a log, or an address."""

import functools
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from urllib.parse import unquote

from ...variant import likeliest_variants
from ..errors import RecordError
from ..record import Record
from .movetext import TYPOGRAPHY, Attempt, begins_moves, first_that_fits, read_movetext

_MOST_FIELDS = 7  # a Bario FEN
_KEYWORDS = r"(?:(?i:position|s?fen)\b:?[^\S\n]*+)*+"
_BOARD = r"""[^\s/:="“'>,]{1,60}+(?:/[^\s/]{0,60}+){4,12}+"""
_POSITION = rf"""(?<![^\s:="“'>,])(?:(?i:startpos)\b|{_BOARD}[^\S\n]++[bwBW]\b)"""
# A faulty board still begins a game, so that its fault is named.
_LEADING_POSITION = rf"""["“]?{_KEYWORDS}(?!1/2\W)(?=[+\w]++/)"""
_ADDRESS = r"(?:https?://|lishogi\.org/)"
SIGNATURE = rf"(?![*'&])[^#;{{\n]{{0,300}}?{_POSITION}"
# An address or a faulty board may also stand above a record of another format.
WEAK_SIGNATURE = re.compile(rf"^[^\S\n]*+(?:{_ADDRESS}|{_LEADING_POSITION})", re.MULTILINE)

_FIND_POSITION = re.compile(_POSITION)
_FIND_LEADING = re.compile(rf"\s*+{_LEADING_POSITION}")
_FIND_ADDRESS = re.compile(rf"{_ADDRESS}\S++")
_ONLY_KEYWORDS = re.compile(rf"\s*+{_KEYWORDS}")
_BEFORE_REMARK = re.compile(r"(?:[^;#{]++|\{[^}]*+\}?)*+")
_LINE = re.compile(r"^[^\S\n]*+[^\s#;].*", re.MULTILINE)
_WORD = re.compile(r'[^\s,"]++')
_DRAWN_POSITION = re.compile(r"^ *S?[Ff]en: .*(?=\s+Key: )", re.MULTILINE)  # in the output of the engine's `d`
_LOG_TALK = re.compile(
    r"^[^#;{\n]{0,300}?(?<![^\s:>])"
    r"(?:go(?: [a-z]|\s*$)|bestmove |(?:usi|uci|ready)ok|isready|u[sc]inewgame|info [dst])",
    re.MULTILINE,
)
_COMMAND = re.compile(r"\bposition\s", re.IGNORECASE)
# Only a semicolon tells perft's d4 from a pawn's move, so the numbered opcodes have one letter case here.
_OPCODE = r"(?ai:ac[dns]|[abdps]m|ce|eco|fmvn|hmvc|id|nic|noop|pv|rc|plies)|[cv]\d|D\d++"
_FIRST_OPERATION = re.compile(rf"\s(?=(?:{_OPCODE})(?:[\s;]|$))")
# After a move, c4 may be the next.
_FIRST_OPERATION_AFTER_MOVES = re.compile(rf"(?!\sc\d){_FIRST_OPERATION.pattern}")
_OPERATION = re.compile(r'\s*+(#.*|[^\s;]*+)((?:"[^"]*+"|[^;#]|(?<=\S)#(?![^\s;,!?]))*+);?')
_SHOGI_IN_ADDRESS = re.compile(
    r"((?:[+A-Za-z0-9]{1,18}/){8}[+A-Za-z0-9]{1,18})[_+ ]([bw])[_+ ]([-A-Za-z0-9]++)(?:[_+ ](\d++)(?![a-z]))?"
)
_MOVES_IN_ADDRESS = re.compile(r"[?&_ ](?:moves|usis?)[=_ ]([^&#]*)")
_SAMPLE = 1 << 16


def split(text: str, join_lines: bool = True) -> Iterator[tuple[int, str]]:
    if "Key: " in text and (drawn := list(_DRAWN_POSITION.finditer(text))):
        return ((found.start(), found[0]) for found in drawn)
    if join_lines and _LOG_TALK.search(text, 0, _SAMPLE):
        return _split_log(text)
    return _split_list(text, join_lines)


def _split_list(text: str, join_lines: bool) -> Iterator[tuple[int, str]]:
    start = end = None
    for line in _LINE.finditer(text):
        if _ONLY_KEYWORDS.fullmatch(line[0]) and join_lines:
            continue
        if start is not None and (not join_lines or _find_position(line[0]) is not None):
            yield start, text[start:end]
            start = None
        start, end = line.start() if start is None else start, line.end()
    if start is not None:
        yield start, text[start:end]


def _split_log(text: str) -> Iterator[tuple[int, str]]:
    """A log sends a game again for every move, so only the last of the commands that extend one another counts."""
    has_commands = _COMMAND.search(text)
    start = end = 0
    words: list[str] = []
    is_open = False
    for line in _LINE.finditer(text):
        position = _find_position(line[0])
        if position is not None and (not has_commands or _COMMAND.search(line[0])):
            earlier, words = words, line[0][position:].split()
            if earlier and words[: len(earlier)] != earlier:
                yield start, text[start:end]
            start, end, is_open = line.start(), line.end(), True
        elif is_open := is_open and all(word == "moves" or begins_moves(word) for word in line[0].split()[:2]):
            end = line.end()
    if words:
        yield start, text[start:end]


def _find_position(line: str) -> int | None:
    end = _end_of(_BEFORE_REMARK, line)
    if found := _FIND_POSITION.search(line, 0, end) or _FIND_ADDRESS.search(line, 0, end):
        return found.start()
    return found.end() if (found := _FIND_LEADING.match(line)) else None


def _end_of(pattern: re.Pattern[str], text: str) -> int:
    found = pattern.match(text)
    return found.end() if found else 0


def read(text: str, variant: str, wanted_plies: int | None) -> Record:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(TYPOGRAPHY)
    line, _, rest = text.partition("\n")
    if line.lstrip().startswith('"'):  # as a spreadsheet saves it
        line = line.strip().removesuffix('"').replace('""', '"')
    if (position := _find_position(line)) is None:
        raise RecordError("expected a position or `startpos`")
    line = _spell_address(address[0]) if (address := _FIND_ADDRESS.match(line, position)) else line[position:]
    end = _start_of_operations(line)
    operations = _read_operations(line[end:]) if end < len(line) else {}
    text = f"{line[:end]}\n{rest}"
    ways = _ways_to_split(text, operations.get("fmvn", ""))
    attempts = (
        Attempt(name, start, 1, functools.partial(read_movetext, text, offset, ""))
        for name in likeliest_variants(ways[0][0], variant)
        for start, offset in ways
    )
    record = first_that_fits(attempts, wanted_plies)
    record.operations = operations
    return record


def _start_of_operations(line: str) -> int:
    end = _end_of(_BEFORE_REMARK, line)
    found = _FIRST_OPERATION.search(line, 0, end)
    if found and re.search(r"\b(?:startpos|moves)\b", line[: found.start()], re.IGNORECASE):
        found = _FIRST_OPERATION_AFTER_MOVES.search(line[:end].partition("{")[0])
    return found.start() if found else end


def _ways_to_split(text: str, move_number: str) -> list[tuple[str, int]]:
    """Return each position that the text may begin with, and where its moves then begin, the likeliest first."""
    words = list(islice(_WORD.finditer(text), _MOST_FIELDS + 1))
    fields = [word[0] for word in words]
    lowered = [field.lower() for field in fields]
    if lowered[0] == "startpos":
        return [("startpos", words[0].end())]
    if "moves" in lowered:
        ends = [lowered.index("moves")]
    else:
        # Hands and piles such as `2b2g` look like moves, and a MORE10 position may have only two fields.
        ends = [end for end in (*range(3, len(fields)), 2) if end < len(fields) and _follows_position(fields[end])]
        ends.insert(sum(end > 2 for end in ends), len(fields))
    return [(_spell_position(fields[:end], move_number), words[end - 1].end()) for end in ends]


def _follows_position(word: str) -> bool:
    return word[0] in "#;" or begins_moves(word)


def _spell_position(fields: list[str], move_number: str) -> str:
    fields[1:2] = [side.lower() for side in fields[1:2]]
    if move_number.isdigit() and fields[2:4] == ["-", "-"] and not any(field.isdigit() for field in fields[4:]):
        fields[4:4] = ["0", move_number]
    return " ".join(fields)


def _read_operations(text: str) -> dict[str, str]:
    """Whatever does not begin with an opcode is a remark. An opcode that comes again adds its operands."""
    operations: dict[str, list[str]] = {}
    for word, operands in _OPERATION.findall(text[:_SAMPLE]):
        if opcode := next((name for name in (word.lower(), word.upper()) if re.fullmatch(_OPCODE, name)), None):
            operations.setdefault(opcode, []).append(operands.strip().removeprefix('"').removesuffix('"'))
    return {opcode: " ".join(operands) for opcode, operands in operations.items()}


def _spell_address(address: str) -> str:
    address = unquote(address[:_SAMPLE])
    if not (found := _SHOGI_IN_ADDRESS.search(address)):
        raise RecordError("the address holds no shogi position; for a game, paste its KIF")
    moves = _MOVES_IN_ADDRESS.search(address)
    return " ".join([*found.groups("1"), "moves", re.sub("[_.,]", " ", moves[1]) if moves else ""])
