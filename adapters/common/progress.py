"""What a long job says while it runs. rich is imported only on a terminal, since that takes a while."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from time import monotonic
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.live import Live

Progress = Callable[[float], None]

BAR_WIDTH = 30
_REDRAW_SECONDS = 0.2
# A job that is over sooner shows no progress.
_QUIET_SECONDS = 0.5


class Display:
    """Lines on stderr, and on a terminal a live picture below them. It outlasts a closed terminal or pipe."""

    def __init__(self) -> None:
        self.is_terminal = bool(sys.stderr and sys.stderr.isatty() and os.environ.get("TERM") != "dumb")
        self._live: Live | None = None
        self._waiting: list[str] = []
        self._drawn_at = -_REDRAW_SECONDS
        self._began: tuple[float, float] | None = None  # when the bar was first drawn, and what was done by then

    def say(self, *lines: str) -> None:
        self._waiting += lines
        self._flush()

    def say_soon(self, line: str) -> None:
        """Say a line with the next picture, since everything that is said redraws it."""
        self._waiting.append(line)
        if not self._live:
            self._flush()

    def draw(self, picture: Callable[[int], Iterable["RenderableType"]]) -> None:
        """Redraw the picture, if there is a terminal and it is time to. `picture` is told the terminal's height."""
        if not self.is_terminal or monotonic() - self._drawn_at < _REDRAW_SECONDS:
            return
        from rich.console import Console, Group
        from rich.live import Live

        self._drawn_at = monotonic()
        with contextlib.suppress(OSError):
            if not self._live:
                console = Console(stderr=True, highlight=False, soft_wrap=True)
                self._live = Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False)
                self._live.start()
            self._flush()
            self._live.update(Group(*picture(self._live.console.height)), refresh=True)

    def bar(self, done: float, total: float | None, label: str, may_end_early: bool = False) -> "RenderableType":
        """Return a progress bar for a picture, with the time taken and the time left."""
        from rich.progress_bar import ProgressBar
        from rich.table import Table

        self._began = began_at, done_before = self._began or (monotonic(), done)
        elapsed = monotonic() - began_at
        label += f", {timedelta(seconds=round(elapsed))}"
        if total and done_before < done < total:
            left = timedelta(seconds=round(elapsed / (done - done_before) * (total - done)))
            label += f", {'at most' if may_end_early else 'about'} {left} left"
        row = Table.grid(padding=(0, 1))
        row.add_row(ProgressBar(total, done, width=BAR_WIDTH), picture_line(label))
        return row

    def close(self) -> None:
        """Take the picture away."""
        if self._live:
            with contextlib.suppress(OSError):
                self._live.stop()
            self._live = None
        self._flush()

    def _flush(self) -> None:
        lines, self._waiting = self._waiting, []
        if lines:
            write_lines(sys.stderr, lines)  # while a picture is up, rich stands in for stderr and prints above it


def picture_line(text: str, style: str = "") -> "RenderableType":
    """Return one line of a picture, in which nothing is read as markup."""
    from rich.text import Text

    return Text(text, style, no_wrap=True, overflow="ellipsis")


@contextlib.contextmanager
def progress_display(title: str, steps: int = 10) -> Iterator[Progress]:
    """Show a share from 0 to 1: as a bar on a terminal, and elsewhere as a line for each of so many steps."""
    quiet_until = monotonic() + _QUIET_SECONDS
    shown = -1

    def progress(share: float) -> None:
        nonlocal shown
        if monotonic() < quiet_until:
            return
        if display.is_terminal:
            display.draw(lambda _: [display.bar(share, 1, f"{title} {share:.0%}")])
        elif int(steps * share) > shown:
            shown = int(steps * share)
            display.say(f"{title}: {100 * shown // steps}%")

    with contextlib.closing(Display()) as display:
        yield progress


def write_lines(stream: TextIO | None, lines: Iterable[str]) -> None:
    """Write for whoever is reading. A job does not end because its reader has gone."""
    if stream is None:
        return
    try:
        text = "".join(f"{line}\n" for line in lines)
        encoding = stream.encoding or "utf-8"
        stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
        stream.flush()
    except OSError:
        # What is left in the stream's buffer would fail again when Python exits.
        with contextlib.suppress(OSError), open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
