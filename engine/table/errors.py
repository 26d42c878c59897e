"""Why the table cannot answer, or cannot be built."""

from pathlib import Path


class TableError(Exception):
    """Its text is one line for the user."""


class MissingTableError(TableError):
    """A file that the question needs has not been built."""


class DamagedTableError(TableError):
    """A file is not what a build would write."""

    def __init__(self, path: Path, fault: str) -> None:
        super().__init__(f"the MORE10 table file {path} {fault}")
