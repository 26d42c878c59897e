"""Finds a position in a book file of any size and order, with eight bytes of memory for each."""

import re
import threading
import time
from array import array
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from ..system import HAS_THREADS
from ..text import without_marks
from .book_format import words_of

__all__: list[str] = []

_PAGE_BYTES = 1 << 17
# More than the moves of any position take.
_ENTRY_BYTES = 1 << 16
_BOARDS = re.compile(rb"sfen ++([^ ]++) ++[bw]\b")
_LINE = re.compile(rb"[^\n]+")


class _Page(NamedTuple):
    offset: int
    size: int
    hashes: bytes
    """Of the first field of each position, since programs spell the others in different ways."""


class BookIndex:
    """A thread indexes the file, which is then opened only on a hit, so that it may be replaced at any time."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._pages: list[_Page] = []
        self._fault: Exception | None = None
        self._is_abandoned = False
        self._thread = threading.Thread(target=self._build, daemon=True)
        if HAS_THREADS:
            self._thread.start()
        else:
            self._build()

    def wait(self, seconds: float | None) -> bool:
        """Tell whether the index is complete, after waiting so long at most."""
        if self._thread.is_alive():
            self._thread.join(seconds)
        return not self._thread.is_alive()

    def abandon(self) -> None:
        self._is_abandoned = True

    def _build(self) -> None:
        try:
            with open(self._path, "rb", buffering=0) as file:
                offset = 0
                while not self._is_abandoned and (text := file.read(_PAGE_BYTES)):
                    whole_lines = max(text.rfind(b"\n"), text.rfind(b"\r")) + 1
                    size = whole_lines or len(text)
                    boards = _BOARDS.findall(text.replace(b"\t", b" "), 0, size)
                    self._pages.append(_Page(offset, size, array("q", map(hash, boards)).tobytes()))
                    offset = file.seek(offset + size)
        except (OSError, MemoryError) as fault:
            self._fault = fault

    def entries(self, board_field: str, deadline: float) -> Iterator[tuple[str, Iterator[list[str]]]]:
        """Yield each position that begins with a field, and the words of its lines.

        Raise TimeoutError at the deadline, which is by `time.monotonic`, and OSError if the file cannot be read.
        """
        field = board_field.encode()
        wanted = array("q", [hash(field)]).tobytes()
        for number in count():
            while number == len(self._pages) and self._thread.is_alive() and time.monotonic() < deadline:
                self.wait(0.001)
            if time.monotonic() >= deadline:
                raise TimeoutError
            if self._fault:
                raise OSError(str(self._fault) or "out of memory")
            if number == len(self._pages):
                return
            if wanted in self._pages[number].hashes:
                for entry in self._read(self._pages[number], field):
                    yield entry
                    if time.monotonic() >= deadline:
                        raise TimeoutError

    def _read(self, page: _Page, field: bytes) -> Iterator[tuple[str, Iterator[list[str]]]]:
        with open(self._path, "rb") as file:
            file.seek(page.offset)
            text = file.read(page.size + _ENTRY_BYTES)
        text = text.replace(b"\r", b"\n")
        if len(text) == page.size + _ENTRY_BYTES:
            text = text[: text.rfind(b"\n") + 1]  # a line that was cut short could be misread
        found = -1
        while (found := text.find(field, found + 1, page.size)) >= 0:
            lines = _lines_from(text, text.rfind(b"\n", 0, found) + 1)
            words = next(lines)
            if words[:2] == ["sfen", field.decode()]:
                yield " ".join(words[1:]), _until_next_position(lines)


def _lines_from(text: bytes, start: int) -> Iterator[list[str]]:
    for line in _LINE.finditer(text, start):
        yield line_words(line[0])


def line_words(line: bytes) -> list[str]:
    """All but a book's comments is ASCII, whatever its encoding."""
    return words_of(without_marks(line.decode(errors="replace")))


def _until_next_position(lines: Iterator[list[str]]) -> Iterator[list[str]]:
    for words in filter(None, lines):
        if words[0].lower().startswith("sfen"):
            return
        yield words
