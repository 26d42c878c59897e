"""What the page is told: an object in JSON, or why its request cannot be met."""

from collections.abc import Callable
from typing import Any

Json = dict[str, Any]
# A long job sends its reports through the one, and asks the other whether the page still listens.
Emit = Callable[[Json], None]
IsUnwanted = Callable[[], bool]


class RequestError(Exception):
    """Its text is one line, which the page shows."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status
