"""What a long job says while it runs."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TextIO

Progress = Callable[[float], None]

# A job that is over sooner shows no progress.
_QUIET_SECONDS = 0.5


@contextlib.contextmanager
def progress_display(title: str, steps: int = 10) -> Iterator[Progress]:
    """Show a share from 0 to 1: as a bar on a terminal, and elsewhere as a line for each of so many steps."""
    quiet_until = time.monotonic() + _QUIET_SECONDS
    show: Progress | None = None
    with contextlib.ExitStack() as cleanup:

        def progress(share: float) -> None:
            nonlocal show
            if show is None and time.monotonic() >= quiet_until:
                show = cleanup.enter_context(_bar(title)) if sys.stderr.isatty() else _line_printer(title, steps)
            if show is not None:
                show(share)

        yield progress


@contextlib.contextmanager
def _bar(title: str) -> Iterator[Progress]:
    import rich.console
    import rich.progress

    with rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True) as display:
        task = display.add_task(title, total=1)
        yield lambda share: display.update(task, completed=share)


def _line_printer(title: str, steps: int) -> Progress:
    shown = -1

    def show(share: float) -> None:
        nonlocal shown
        if int(steps * share) > shown:
            shown = int(steps * share)
            write_lines(sys.stderr, [f"{title}: {100 * shown // steps}%"])

    return show


def write_lines(stream: TextIO | None, lines: Iterable[str]) -> None:
    """Write for whoever is reading. A job does not end because its reader has gone."""
    if stream is None:
        return
    try:
        text = "".join(f"{line}\n" for line in lines)
        stream.write(text.encode(stream.encoding, "backslashreplace").decode(stream.encoding))
        stream.flush()
    except OSError:
        # What is left in the stream's buffer would fail again when Python exits.
        with contextlib.suppress(OSError), open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
