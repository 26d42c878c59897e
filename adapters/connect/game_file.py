"""A game's record on the disk, whole after every move."""

import itertools
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import datetime
from pathlib import Path

from henka.adapters.common.errors import CommandError
from henka.adapters.common.journal import replace_file
from henka.engine.records import Record, format_record

_LONGEST_NAME = 100


class GameFile:
    """A slow or failing disk does not cost the game: a thread does the writing, and `failure` tells afterwards."""

    def __init__(self, folder: Path, game_id: str, say: Callable[[str], None]) -> None:
        # The server's text must not pick a folder, nor a name that Windows reserves.
        name = re.sub(r"[^\w+@-]", "_", game_id[:_LONGEST_NAME], flags=re.ASCII) or "game"
        self._stem = f"{datetime.now():%Y%m%d-%H%M%S}-{name}"
        self._folder, self._say = folder, say
        self.path: Path | None = None
        self.text = ""
        self.failure: CommandError | None = None
        self._written = ""
        self._writer = ThreadPoolExecutor(1)

    def save(self, record: Record, patience: float | None) -> None:
        """Wait for the disk at most so many seconds; with None, until the record is there or cannot be."""
        self.text = format_record(record, "csa", warn=lambda _: None)  # whatever CSA cannot say, a comment does
        writing = self._writer.submit(self._write)
        if wait([writing], patience).done:
            writing.result()

    def _write(self) -> None:
        if (text := self.text) is self._written:
            return  # an earlier turn found this text waiting
        self._written = text
        try:
            if self.path:
                replace_file(self.path, [text])
            else:
                self.path = self._create(text)
        except CommandError as error:
            if not self.failure:
                self._say(f"warning: {error}; the game goes on")
            self.failure = error
        else:
            self.failure = None

    def _create(self, text: str) -> Path:
        for copy in itertools.count(1):
            path = self._folder / f"{self._stem}{f'-{copy}' * (copy > 1)}.csa"
            try:
                replace_file(path, [text], replace=False)
            except FileExistsError:
                continue
            break
        return path
