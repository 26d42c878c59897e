"""Users' text: how their files are decoded, and how their words are shown in a message."""

import os
from collections.abc import Callable, Sequence
from typing import Any

__all__: list[str] = []

LEGACY_ENCODINGS = ("cp932", "euc_jp", "cp1252")
_TITLES = {"cp932": "Shift-JIS (cp932)", "euc_jis_2004": "EUC-JP", "cp1252": "Windows-1252 (cp1252)"}
_EXAMINED_BYTES = 200_000  # after those that tell nothing
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")


def decode_text(
    data: bytes,
    encoding: str | None = None,
    legacy: Sequence[str] = LEGACY_ENCODINGS,
    warn: Callable[[str], None] | None = None,
    usual: str = LEGACY_ENCODINGS[0],
) -> str:
    """Return a file's text, or raise ValueError. Unless its encoding is given, it is Unicode or one of `legacy`.

    The first of those serves if none stands out. `warn` hears of a guess that reads otherwise than `usual` would.
    """
    import re

    import chardet

    options: dict[str, Any] = {
        "include_encodings": [*_UNICODE, *legacy],
        "no_match_encoding": legacy[0],
        "compat_names": False,
    }
    plain = found.start() if (found := re.search(rb"[\x80-\xff]", data)) else 0
    # To chardet, a log with colours is no text at all.
    name = encoding or chardet.detect(data, max_bytes=plain + _EXAMINED_BYTES, **options)["encoding"] or "utf-8"
    try:
        text = data.decode(name)
    except UnicodeError:
        advice = "any of the usual encodings; --encoding names another"
        raise ValueError(f"it is not text in {encoding or advice}") from None
    if warn and name not in (encoding, usual, *_UNICODE) and text != data.decode(usual, "replace"):
        warn(f"read as {_TITLES.get(name, name)}; if its names look wrong, give --encoding")
    return text


def read_text(path: str | os.PathLike[str]) -> str:
    with open(path, "rb") as file:
        return decode_text(file.read())


def without_marks(text: str) -> str:
    """Blank the byte-order marks that remain inside text that was piped, pasted or joined from several files."""
    return text.replace("\ufeff", " ")


def quoted(text: str) -> str:
    """Show a user's text in a message: short, printable and on one line."""
    return repr(text if len(text) <= 40 else text[:37] + "...")
