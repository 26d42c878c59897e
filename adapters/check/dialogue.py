"""What was said to an engine and by it, kept short enough to show."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from time import perf_counter

from henka.adapters.common.text import excerpt
from henka.adapters.engines.process import SENT

_COMMANDS_SHOWN = 6
_LINES_SHOWN = 6  # of the answer to each
_LINES_KEPT = 1000
_LONGEST_COMMAND = 10_000  # so that a long `position` can be pasted whole

_Line = tuple[float, str, bytes]


@dataclass
class _Exchange:
    command: _Line | None
    answer: deque[_Line] = field(default_factory=lambda: deque(maxlen=_LINES_KEPT))
    length: int = 0


class Dialogue:
    """A process's listener."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._began = perf_counter()
        self._exchanges = deque([_Exchange(None)], maxlen=_COMMANDS_SHOWN)

    def __call__(self, direction: str, lines: Sequence[bytes]) -> None:
        moment = perf_counter() - self._began
        if direction == SENT:
            self._exchanges.extend(_Exchange((moment, direction, line)) for line in lines)
        else:
            self._exchanges[-1].answer.extend((moment, direction, line[:_LONGEST_COMMAND]) for line in lines)
            self._exchanges[-1].length += len(lines)

    def lines(self) -> list[str]:
        return list(self._lines())

    def _lines(self) -> Iterator[str]:
        for exchange in self._exchanges:
            if exchange.command:
                yield _shown(exchange.command, _LONGEST_COMMAND)
            if exchange.length > _LINES_SHOWN:
                yield f"{'':9}({exchange.length - _LINES_SHOWN:,} lines left out)"
            yield from (_shown(line, 200) for line in list(exchange.answer)[-_LINES_SHOWN:])


def _shown(line: _Line, length: int) -> str:
    moment, direction, text = line
    return f"{moment:6.3f} {direction} {excerpt(text, length)}"
