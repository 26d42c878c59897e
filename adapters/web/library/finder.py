"""Finds kept games by the words of their headers."""

import contextlib
import re
import unicodedata

from ..answers import RequestError
from .store import Entry, Store

_TAG_VALUE = re.compile(r'^\[(?!Henka(?!Tags)|SetUp|PlyCount|Termination)\w+ "(.*)"\]', re.MULTILINE)


class Finder:
    """Reads a file once for each state of it, and without the rules, so that ten thousand can be searched."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[Entry, str]] = {}

    def find(self, files: Store, entries: list[Entry], search: str) -> list[Entry]:
        words = set(_folded(search).split())
        if not words:
            return entries
        return [entry for entry in entries for text in [self._text(files, entry)] if all(map(text.__contains__, words))]

    def _text(self, files: Store, entry: Entry) -> str:
        known, text = self._known.get(entry.id, (None, ""))
        if known != entry:
            values = [entry.id]
            with contextlib.suppress(RequestError):  # its row tells why
                values += _TAG_VALUE.findall(files.read(entry.id).decode("utf-8-sig", "replace"))
            text = _folded("\n".join(values))
            self._known[entry.id] = entry, text
        return text


def _folded(text: str) -> str:
    """PGN has dots in a date, where the page shows dashes, and a backslash before a quote."""
    return unicodedata.normalize("NFKC", text).casefold().replace(".", "-").replace("\\", "")
