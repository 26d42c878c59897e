"""From the bytes of a record file to its text."""

import gzip
import io
import os
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from ..text import LEGACY_ENCODINGS, decode_text
from .errors import RecordError
from .japanese import csa_reader

MAX_FILE_BYTES = 512 << 20
_GZIP = b"\x1f\x8b"
_BLOCK_BYTES = 1 << 26  # most files are one block, and so are not copied
_SAMPLE_BYTES = 1 << 12
# A name may be all that tells the encoding, so each format offers few candidates. Its usual encoding follows them.
_ENCODINGS = {
    r"(?i:(?:#KI[F2] .*|'(?:CSA )?)encoding=Shift_JIS)": (("cp932",), "cp932"),
    csa_reader.SIGNATURE: (("cp932", "euc_jp"), "cp932"),
    r"\[(?:Sente|Gote) ": (LEGACY_ENCODINGS, "cp932"),
    # What Windows-1252 adds to PGN's own Latin-1 is also what begins most characters of Shift-JIS.
    r"\[\w+ +\"": (LEGACY_ENCODINGS, "latin-1"),
    "": (LEGACY_ENCODINGS, "cp932"),
}

Warn = Callable[[str], None]


def load_text(path: Path, encoding: str | None = None, warn: Warn | None = None) -> str:
    """`warn` hears of an encoding that is unusual for the format."""
    with path.open("rb") as file:
        _check_size(os.fstat(file.fileno()).st_size, str(path))
        return read_stream(file, str(path), encoding, warn)


def read_stream(
    file: BinaryIO, source: str, encoding: str | None = None, warn: Warn | None = None, most_bytes: int | None = None
) -> str:
    content = _read_all(file, source, most_bytes)
    if content.startswith(_GZIP):
        try:
            content = _read_all(gzip.GzipFile(fileobj=io.BytesIO(content)), source, most_bytes)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise RecordError("the compressed file is damaged or cut short", source=source) from None
    sample = content[:_SAMPLE_BYTES].decode("ascii", "replace").replace("\r", "\n")
    legacy, usual = next(names for sign, names in _ENCODINGS.items() if re.search(f"^(?:{sign})", sample, re.MULTILINE))
    try:
        text = decode_text(content, encoding, legacy, warn and _naming(source, warn), usual)
    except ValueError as error:
        raise RecordError(str(error), source=source) from None
    if "\0" in text:
        raise RecordError("the file is damaged: it holds NUL bytes", text.count("\n", 0, text.index("\0")) + 1, source)
    return text


def _naming(source: str, warn: Warn) -> Warn:
    return lambda message: warn(f"{source}: {message}")


def _read_all(file: BinaryIO | gzip.GzipFile, source: str, most_bytes: int | None) -> bytes:
    blocks, size = [], 0
    while block := file.read(_BLOCK_BYTES):  # a pipe has no size to ask for
        blocks.append(block)
        _check_size(size := size + len(block), source, most_bytes)
    return b"".join(blocks)


def _check_size(size: int, source: str, most_bytes: int | None = None) -> None:
    if size > (most := most_bytes or MAX_FILE_BYTES):
        raise RecordError(f"a file may have {most >> 20} MB, and this one has more", source=source)
