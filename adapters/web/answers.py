"""What the page is told: an object in JSON, or why its request cannot be met."""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

Json = dict[str, Any]
# A long job sends its reports through the one, and asks the other whether the page still listens.
Emit = Callable[[Json], None]
IsUnwanted = Callable[[], bool]
Job = Callable[[Emit, IsUnwanted], None]

_Item = TypeVar("_Item")


def page_of(items: Sequence[_Item], page: int, size: int) -> tuple[Sequence[_Item], Json]:
    """Return the nearest page that exists, and what a pager says of it."""
    pages = max(1, math.ceil(len(items) / size))
    page = max(1, min(page, pages))
    return items[(page - 1) * size : page * size], {"count": len(items), "page": page, "pages": pages}


class RequestError(Exception):
    """Its text is one line, which the page shows."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status
