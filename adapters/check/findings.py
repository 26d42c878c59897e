"""What a check can find. It returns if all is well, and raises one of these otherwise."""

from typing import NamedTuple

PASSED, FAILED, WARNING, ABSENT, SKIPPED = STATUSES = ("passed", "failed", "warning", "absent", "skipped")


class Finding(Exception):
    status: str

    def __init__(self, detail: str, dialogue: list[str] | None = None) -> None:
        """`dialogue` is for what was seen earlier than it is raised."""
        super().__init__(detail)
        self.dialogue = dialogue


class Failure(Finding):
    """The engine broke the protocol or the rules."""

    status = FAILED


class Lateness(Failure):
    """A move did not come, or came too late at every try."""


class Doubt(Finding):
    """What the engine did is allowed, or may be the machine's fault, but can cost it games."""

    status = WARNING


class Absence(Finding):
    """The engine lacks a feature that it need not have."""

    status = ABSENT


class Result(NamedTuple):
    variant: str | None
    """None if the engine failed before a game was chosen."""
    check: str
    status: str
    detail: str
    dialogue: list[str]
