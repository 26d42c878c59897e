"""The files that an engine's settings name, such as networks and books. They are part of what a match measures."""

import functools
import hashlib
import os
import re
from dataclasses import dataclass
from typing import Self

from henka.adapters.common.text import printable
from henka.adapters.match.settings import EngineSettings

SCRIPT_SUFFIXES = (".py", ".pyz", ".sh", ".jar", ".js", ".mjs", ".pl", ".rb")
# An argument may as well name what the engine writes, so only these count.
_INPUT_SUFFIXES = (*SCRIPT_SUFFIXES, ".nnue", ".bin", ".onnx", ".pt", ".pb", ".gz", ".db", ".book")
_OUTPUT_SUFFIXES = (".log", ".txt", ".out", ".pgn", ".json", ".jsonl", ".md", ".lock")  # left out of a folder
_NAMES_A_LOG = re.compile(r"(?:Log|LOG|(?<![A-Za-z])log|(?i:debuglog))(?i:s|file|dir|path)?(?![a-z])")
_NO_PATH = re.compile(r"(?i)[-+]?\d*(\.\d+)?|true|false")
_SET_AT_START = re.compile(r"\s*setoption\s+name\s+(.+?)\s+value\s+(.+)")
# Tablebases and large books would take minutes to read.
LARGEST_READ_WHOLE = 256 << 20
MOST_FILES_READ = 64
_SAMPLES, _SAMPLE_BYTES = 256, 4096

Digests = dict[str, str | None]  # by setting, like `option.EvalFile`; None for what the engine itself writes


@dataclass(frozen=True)
class NamedFiles:
    digests: Digests

    @classmethod
    def take(cls, settings: EngineSettings, directory: str | None) -> Self:
        found = {setting: _digest(value, directory) for setting, value in _candidates(settings).items()}
        return cls({setting: digest for setting, digest in found.items() if digest})

    def without_changes(self, later: Self) -> Self:
        """Give up on the files that the engine wrote between two looks."""
        old, new = self.digests, later.digests
        return type(self)({key: old[key] if old.get(key) == new.get(key) else None for key in old | new})

    def first_change(self, settings: EngineSettings, directory: str | None) -> str | None:
        """Name a file that has changed, come or gone."""
        for setting, value in _candidates(settings).items():
            digest = self.digests.get(setting, "")
            if digest is not None and digest != _digest(value, directory):
                return printable(f"{value} ({setting})")
        return None


def named_paths(settings: EngineSettings) -> list[str]:
    """Return every path that an engine may be started from or told to read, whether or not it is there."""
    words = (*settings.command, *_candidates(settings).values())
    return [os.path.join(settings.directory or "", word) for word in words]


def _candidates(settings: EngineSettings) -> dict[str, str]:
    options = {f"initstr {found[1]}": found[2] for found in map(_SET_AT_START.match, settings.init_lines) if found}
    options |= {f"option.{name}": value for name, value in settings.options}
    named = {
        key: value for key, value in options.items() if not (_NAMES_A_LOG.search(key) or _NO_PATH.fullmatch(value))
    }
    for number, word in enumerate((*settings.command[1:], *settings.arguments), 1):
        is_in_program = number < len(settings.command) and word.endswith(SCRIPT_SUFFIXES)
        if word.lower().endswith(_INPUT_SUFFIXES) and not is_in_program:
            named[f"argument {number}"] = word.partition("=")[2] if re.match(r"[-\w]+=", word) else word
    return named


def _digest(value: str, directory: str | None) -> str:
    """Return a digest of the file, the folder or the list of them that a value names, or "" if it names none."""
    home = directory or "."
    parts = []
    for name in [value] if os.path.exists(os.path.join(home, value)) else filter(None, value.split(os.pathsep)):
        path = os.path.join(home, name)
        try:
            if os.path.isfile(path):
                parts.append(_sampled_digest(path))
            elif os.path.isdir(path) and not os.path.samefile(path, home):
                parts.append(_folder_digest(path))
        except OSError:
            continue  # the engine cannot read it either
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16] if parts else ""


def _folder_digest(folder: str) -> bytes:
    names = [name for name in sorted(os.listdir(folder)) if name[0] != "." and not name.endswith(_OUTPUT_SUFFIXES)]
    paths = list(filter(os.path.isfile, (os.path.join(folder, name) for name in names)))
    describe = _sampled_digest if len(paths) <= MOST_FILES_READ else os.path.getsize
    return hashlib.sha256(ascii([(os.path.basename(path), describe(path)) for path in paths]).encode()).digest()


def _sampled_digest(path: str) -> bytes:
    return file_digest(path, is_sampled=os.path.getsize(path) > LARGEST_READ_WHOLE)


def file_digest(path: str, *, is_sampled: bool = False) -> bytes:
    """A file is read again only once it has been touched."""
    status = os.stat(path)
    return _read_digest(path, is_sampled, status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)


@functools.cache
def _read_digest(path: str, is_sampled: bool, size: int, *_version: int) -> bytes:
    with open(path, "rb") as file:
        if not is_sampled:
            return hashlib.file_digest(file, "sha256").digest()
        summed = hashlib.sha256(str(size).encode())
        for sample in range(_SAMPLES + 1):
            file.seek(max(size - _SAMPLE_BYTES, 0) * sample // _SAMPLES)
            summed.update(file.read(_SAMPLE_BYTES))
        return summed.digest()
