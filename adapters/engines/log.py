"""The lines of a dialogue, as `--log` writes them."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from henka.adapters.common.text import printable

from .process import Listener

Log = Callable[[str], None]


def log_listener(log: Log | None, speaker: str) -> Listener | None:
    if log is None:
        return None

    def listen(direction: str, lines: Sequence[bytes]) -> None:
        prefix = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%fZ} {printable(speaker)} {direction}"
        log("".join(f"{prefix} {printable(line.decode(errors='replace'))}\n" for line in lines if line))

    return listen
