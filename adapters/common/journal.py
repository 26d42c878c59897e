"""Files that survive `kill -9` and a full disk: journals of JSON lines, and files replaced whole."""

import contextlib
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, Self

from henka.engine.system import write_atomically
from henka.engine.text import without_marks

from .errors import CommandError
from .system import sync_folder


class Entry(NamedTuple):
    line: int
    start: int  # offsets in the file
    end: int
    content: dict[str, Any]


def read_entries(path: Path, after: Entry | None = None) -> Iterator[Entry]:
    """Yield a journal's lines. A torn last line is passed over; a damaged earlier one is an error."""
    try:
        file = path.open("rb")
    except FileNotFoundError:
        return
    with file:
        damaged, end = 0, file.seek(after.end if after else 0)
        for number, line in enumerate(file, after.line + 1 if after else 1):
            start, end = end, end + len(line)
            content = parse_entry(line)
            if content is None and not without_marks(line.decode(errors="replace")).strip():
                continue
            if damaged:
                raise CommandError(f"{path}, line {damaged}: not a JSON object; restore or delete that line")
            if content is None and b"\r" in line.strip():
                # No crash leaves this, and dropping it as a torn line would lose every entry in it.
                raise CommandError(f"{path}, line {number}: its lines end in CR alone; save it with LF or CRLF")
            if content is None:
                damaged = number
            else:
                yield Entry(number, start, end, content)
            if not line.endswith(b"\n"):
                return  # a writer may be adding the rest of this line just now


def parse_entry(line: bytes) -> dict[str, Any] | None:
    try:
        content = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return content if isinstance(content, dict) else None


class AppendedFile:
    """A file that grows by whole pieces: a piece that does not fit is taken back."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = path.open("ab", buffering=0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def write(self, piece: str | bytes, *, sync: bool = False) -> None:
        content = _encoded(piece)
        written = 0
        try:
            while written < len(content):
                written += self._file.write(content[written:])
            if sync:
                os.fsync(self._file.fileno())
        except OSError as error:
            with contextlib.suppress(OSError):  # a journal's reader drops what is left
                self._file.truncate(os.fstat(self._file.fileno()).st_size - written)
            raise _write_failure(self.path, error) from None


class Journal(AppendedFile):
    def __init__(self, path: Path, intact: int) -> None:
        """Open a journal to append to. `intact` is the end of its last entry; what follows was torn and is cut off."""
        super().__init__(path)
        with path.open("r+b") as file:
            if file.seek(0, os.SEEK_END) > intact:
                file.truncate(intact)
            file.seek(max(intact - 1, 0))
            if file.read(1) not in (b"", b"\n"):
                self.write("\n")
        sync_folder(path.parent)

    def append(self, *entries: dict[str, Any]) -> None:
        """Return once the entries are on the disk."""
        self.write("".join(json.dumps(entry, separators=(",", ":")) + "\n" for entry in entries), sync=True)


def replace_file(path: Path, pieces: Iterable[str | bytes], *, replace: bool = True, sync: bool = True) -> None:
    """Call `write_atomically` for a command, and name the file if it fails. One that the user names is an `Output`."""
    try:
        write_atomically(path, map(_encoded, pieces), replace=replace, sync=sync)
    except (BrokenPipeError, FileExistsError):  # the first is stdout's, while a piece was being made
        raise
    except OSError as error:
        raise _write_failure(path, error) from None


def _encoded(piece: str | bytes) -> bytes:
    return piece.encode(errors="backslashreplace") if isinstance(piece, str) else piece


def _write_failure(path: Path, error: OSError) -> CommandError:
    return CommandError(f"cannot write {path}: {error.strerror}")
