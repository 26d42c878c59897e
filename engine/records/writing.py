"""The formats that can be written, and the files that hold them."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..system import write_atomically
from ..text import quoted
from ..variant import VARIANTS
from .japanese import csa_writer, kif_writer
from .loading import Warn
from .losses import Lose
from .movement import JAPANESE_VARIANTS
from .record import Record
from .western import pgn_writer, usi_writer


class Format(NamedTuple):
    title: str
    variants: tuple[str, ...]
    suffixes: tuple[str, ...]
    """The first is the usual one."""


FORMATS = {
    "usi": Format("USI", tuple(VARIANTS), (".usi", ".sfen")),
    "kif": Format("KIF", JAPANESE_VARIANTS, (".kif", ".kifu")),
    "ki2": Format("KI2", JAPANESE_VARIANTS, (".ki2", ".ki2u")),
    "csa": Format("CSA", JAPANESE_VARIANTS, (".csa",)),
    "pgn": Format("PGN", tuple(VARIANTS), (".pgn",)),
}
FORMAT_OF_SUFFIX = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes}
_WRITERS: dict[str, Callable[[Record, Lose], str]] = {
    "usi": usi_writer.write,
    "kif": kif_writer.write_kif,
    "ki2": kif_writer.write_ki2,
    "csa": csa_writer.write,
    "pgn": pgn_writer.write,
}
_SEPARATORS = {"kif": "\n", "ki2": "\n", "csa": "/\n"}
_SHIFT_JIS_SUFFIXES = (".kif", ".ki2")


def format_record(record: Record, format: str, warn: Warn = warnings.warn) -> str:
    """Return a game as text. `warn` hears once of each kind of thing that the format cannot hold."""
    return "".join(format_records([record], format, warn))


def format_records(records: Iterable[Record], format: str, warn: Warn) -> Iterator[str]:
    """Yield the text of one file, a game at a time."""
    if format not in FORMATS:
        raise ValueError(f"unknown format {quoted(str(format))}: choose from {', '.join(FORMATS)}")
    title, variants, _ = FORMATS[format]
    lose = once_each(lambda what: warn(f"{title} cannot hold {what}"))
    for index, record in enumerate(records):
        if record.variant not in variants:
            raise ValueError(f"{title} holds only {', '.join(variants)}, not {record.variant}: use PGN or USI")
        yield (_SEPARATORS.get(format, "") if index else "") + _WRITERS[format](record, lose)


def encode_records(
    records: Iterable[Record], suffix: str, format: str | None = None, warn: Warn = warnings.warn
) -> bytes:
    """Return the content of a file whose name ends in `suffix`, which gives the format unless one is named."""
    return b"".join(encoded_games(records, suffix.lower(), format, warn))


def write_records(
    path: str | os.PathLike[str], records: Iterable[Record], format: str | None = None, warn: Warn = warnings.warn
) -> None:
    """Replace a file with the games, or leave it as it is if one of them fails."""
    write_atomically(Path(os.path.realpath(path)), encoded_games(records, Path(path).suffix.lower(), format, warn))


def encoded_games(records: Iterable[Record], suffix: str, format: str | None, warn: Warn) -> Iterator[bytes]:
    if format is None and suffix not in FORMAT_OF_SUFFIX:
        raise ValueError(f"the suffix {quoted(suffix)} names no format: choose from {', '.join(FORMAT_OF_SUFFIX)}")
    warn, format = once_each(warn), format or FORMAT_OF_SUFFIX[suffix]
    is_shift_jis = suffix in _SHIFT_JIS_SUFFIXES and format == FORMAT_OF_SUFFIX[suffix]
    for game in format_records(records, format, warn):
        yield _shift_jis(game, suffix, warn) if is_shift_jis else game.encode("utf-8")


def once_each(warn: Warn) -> Warn:
    told: set[str] = set()

    def warn_once(message: str) -> None:
        if message not in told:
            told.add(message)
            warn(message)

    return warn_once


def _shift_jis(game: str, suffix: str, warn: Warn) -> bytes:
    # The first line declares the encoding. Programs that expect Shift-JIS expect Windows' line ends too.
    game = game.replace("encoding=UTF-8", "encoding=Shift_JIS", 1).replace("\n", "\r\n")
    try:
        return game.encode("cp932")
    except UnicodeEncodeError:
        warn(f"Shift-JIS lacks some characters, which became '?'; {suffix}u holds them all")
        return game.encode("cp932", "replace")
