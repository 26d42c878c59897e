"""The one reader: tells the format from the content, cuts the text into games, and reads each."""

import functools
import os
import re
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..text import without_marks
from ..variant import DEFAULT_VARIANT, get_variant
from .builder import EnoughMoves
from .errors import NO_GAME, RecordError
from .japanese import csa_reader, kif_reader
from .loading import load_text
from .record import Record
from .western import jsonl, pgn_reader, usi_reader

MAX_GAME_CHARACTERS = 8_000_000
_DETECTED_CHARACTERS = 1_000_000
_COLOUR = re.compile(r"\x1b\[[\d;]*+m")

_Splitter = Callable[[str], Iterator[tuple[int, str]]]
"""Yields each game's offset and text."""


class _Reader(NamedTuple):
    signature: str
    """Matches at the start of a line that no other format has."""
    split: _Splitter
    read: Callable[[str, str, int | None], Record]
    """Takes a game's text, the likeliest variant and the plies wanted. Its errors count lines from that text."""


_READERS = {
    "kif": _Reader(kif_reader.SIGNATURE, kif_reader.split, kif_reader.read),
    "csa": _Reader(csa_reader.SIGNATURE, csa_reader.split, csa_reader.read),
    "pgn": _Reader(pgn_reader.SIGNATURE, pgn_reader.split, pgn_reader.read),
    "jsonl": _Reader(jsonl.SIGNATURE, jsonl.split, jsonl.read),
    "usi": _Reader(usi_reader.SIGNATURE, usi_reader.split, usi_reader.read),
}
_SIGNATURES = re.compile(
    r"^[^\S\n]*+(?:{})".format("|".join(f"(?P<{name}>{reader.signature})" for name, reader in _READERS.items())),
    re.MULTILINE,
)


class RecordText(NamedTuple):
    """One game's text, not yet read or checked. It begins at `line` of `source`."""

    text: str
    format: str
    line: int = 1
    source: str = ""

    def read(self, variant: str = DEFAULT_VARIANT, plies: int | None = None) -> Record:
        """`variant` settles text that fits several games. With `plies`, reading stops after so many moves."""
        get_variant(variant)
        try:
            if len(self.text) > MAX_GAME_CHARACTERS:
                raise RecordError(f"a game may have {MAX_GAME_CHARACTERS:,} characters, and this one has more", 1)
            return _READERS[self.format].read(self.text, variant, plies)
        except EnoughMoves as enough:
            return enough.record
        except RecordError as error:
            raise RecordError(error.cause, self.line - 1 + (error.line or 1), self.source) from None


def split_records(text: str, source: str = "", *, join_lines: bool = True) -> Iterator[RecordText]:
    """Cut text into games without reading them. Under `join_lines`, a line of bare moves continues the one above."""
    text = without_marks(text).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if "\x1b" in text:
        text = _COLOUR.sub("", text)  # as a log may have
    name = _detect_format(text[:_DETECTED_CHARACTERS], join_lines)
    split = functools.partial(usi_reader.split, join_lines=join_lines) if name == "usi" else _READERS[name].split
    line, counted = 1, 0
    for offset, game in _split_by_windows(text, split):
        line += text.count("\n", counted, offset)
        counted = offset
        yield RecordText(game, name, line, source)


def _split_by_windows(text: str, split: _Splitter) -> Iterator[tuple[int, str]]:
    """Look only a little further than a game may reach, so that an endless one is refused without finding its end."""
    start, width = 0, MAX_GAME_CHARACTERS + _DETECTED_CHARACTERS
    while start < len(text):
        games = list(split(text[start : start + width]))
        if start + width >= len(text) or not games:
            step = width
        elif games[-1][0]:
            step = games.pop()[0]  # it may go on beyond the window
        else:
            step = len(text) if len(games[0][1]) > MAX_GAME_CHARACTERS else len(games[0][1])
        yield from ((start + offset, game) for offset, game in games)
        start += step


def _detect_format(text: str, join_lines: bool) -> str:
    if (found := _SIGNATURES.search(text)) and found.lastgroup:
        return found.lastgroup
    # Bare moves are PGN without its tags.
    return "pgn" if join_lines and not usi_reader.WEAK_SIGNATURE.search(text) else "usi"


def parse_records(text: str, variant: str = DEFAULT_VARIANT, source: str = "") -> Iterator[Record]:
    """Yield the games of a text in any format. Raise RecordError at the first that is wrong, or if there is none."""
    record = None
    for game in split_records(text, source):
        record = game.read(record.variant if record else variant)
        yield record
    if record is None:
        raise RecordError(NO_GAME, source=source)


def read_records(
    path: str | os.PathLike[str], variant: str = DEFAULT_VARIANT, *, encoding: str | None = None
) -> Iterator[Record]:
    """Do as `parse_records` with a file, which may be gzipped. Raise OSError if it cannot be opened."""
    return parse_records(load_text(Path(path), encoding, warnings.warn), variant, os.fspath(path))
