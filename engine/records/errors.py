"""What the readers raise."""

NO_GAME = "there is no position and no move in the text"


class LimitError(ValueError):
    """The record is too large to be read as any game."""


class RecordError(ValueError):
    """The text is no game record. `line` counts from 1, and is None if no one line is at fault."""

    def __init__(self, cause: str, line: int | None = None, source: str = "") -> None:
        super().__init__(cause, line, source)
        self.cause = cause
        self.line = line
        self.source = source

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.source, f"line {self.line}" if self.line else ""]))
        return f"{place}: {self.cause}" if place else self.cause
