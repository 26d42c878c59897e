"""The checks' side of the dialogue with one engine process. Every wait has a deadline."""

from collections import deque
from collections.abc import Callable
from time import perf_counter

from henka.adapters.match.players.client import PlayerClient

from .answers import Answer, check_line, read_answer
from .dialogue import Dialogue
from .findings import Doubt, Failure, Finding, Lateness
from .samples import Sample, level_samples
from .spelling import spell_position

# A busy machine makes any engine late now and then.
TRIES = 3
_LINES_JUDGED = 100  # the last of each search


def milliseconds(seconds: float) -> int:
    return max(round(seconds * 1000), 1)


class Probe:
    """`movetime` is the time in seconds that the clocks are set by."""

    def __init__(
        self, client: PlayerClient, dialogue: Dialogue, variant: str, movetime: float, remarks: list[Finding]
    ) -> None:
        self.client, self.dialogue, self.variant, self.movetime = client, dialogue, variant, movetime
        self.protocol = client.protocol
        self.patience = client.timeouts.silence
        self.level = level_samples(variant)
        self.greeting: list[str] = []
        self.is_in_game = False
        self.doubt: Doubt | None = None
        """It becomes the check's finding, unless the check goes on to find another."""
        self.remarks = remarks
        """What was wrong with the lines of any search so far. One check reports it, so that the others can go on."""
        self._sample = self.level[0]
        self._lines: deque[bytes] = deque(maxlen=_LINES_JUDGED)
        self._sent_at = 0.0

    def send(self, *lines: str) -> None:
        """Send lines in one write, and start the clock."""
        self._sent_at = perf_counter()
        self.client.send(*lines)

    def limit(self, seconds: float) -> str:
        """Return the limit for one move that every engine of the protocol knows."""
        return f"{'btime 0 wtime 0 byoyomi' if self.protocol == 'usi' else 'movetime'} {milliseconds(seconds)}"

    def go(self, sample: Sample, limit: str, *following: str) -> None:
        self._sample = sample
        self._lines.clear()
        self.send(f"position {spell_position(self.protocol, sample.board)}", f"go {limit}", *following)

    def listen(self, seconds: float, *awaited: str) -> list[str] | None:
        """Return the words of the first line that begins with an awaited one, or None if none comes in time."""
        process, deadline = self.client.process, perf_counter() + seconds
        while (line := process.read_line(deadline)) is not None:
            if first := line.split(None, 1)[:1]:
                if first[0].decode(errors="replace") in awaited:
                    return line.decode(errors="replace").split()
                self._lines.append(line)
            if process.heard_at > deadline:
                break
        return None

    def answer_within(self, seconds: float) -> Answer | None:
        words = self.listen(seconds, "bestmove")
        if words is None:
            return None
        taken = max(self.client.process.heard_at - self._sent_at, 0.0)
        lines, board = list(self._lines), self._sample.board
        answer = read_answer(self.protocol, board, words[1:], lines, taken, self._sample.is_level)
        for line in lines:
            try:
                check_line(self.protocol, board, line)
            except Finding as finding:
                if not any(type(known) is type(finding) for known in self.remarks):
                    self.remarks.append(type(finding)(str(finding), self.dialogue.lines()))
        return answer

    def answer(self, occasion: str, allowance: float = 0.0) -> Answer:
        """Wait for a `bestmove` that is due in so many seconds, however late it is."""
        answer = self.answer_within(allowance + self.patience)
        if answer is None:
            raise Lateness(f"sent no bestmove in {allowance + self.patience:g} s {occasion}")
        return answer

    def search(self, sample: Sample, share: float = 0.1) -> Answer:
        """Ask for a move in a share of the move time, without holding the engine to that."""
        self.go(sample, self.limit(share * self.movetime))
        answer = self.answer("after go", share * self.movetime)
        self.settle()
        return answer

    def expect_no_move(self, seconds: float, fault: str) -> None:
        if self.listen(seconds, "bestmove"):
            raise Failure(fault)

    def settle(self, fault: str = "sent a second bestmove for one go") -> None:
        """See that an idle engine is ready, and has nothing more to say."""
        self.send("isready")
        words = self.listen(self.client.timeouts.ready, "readyok", "bestmove")
        if words is None:
            raise Failure(f"sent no readyok in {self.client.timeouts.ready:g} s")
        if words[0] == "bestmove":
            raise Failure(fault)

    def in_time(self, allowance: float, occasion: str, begin: Callable[[], None]) -> Answer:
        """Hold the engine to so many seconds from the last line that `begin` sends."""
        late: list[str] = []
        dialogue: list[str] = []
        for _ in range(TRIES):
            begin()
            answer = self.answer(occasion, allowance)
            is_late = answer.seconds > allowance + self.client.settings.limit.margin
            if is_late:
                late.append(f"{answer.seconds:.3f}")
                dialogue = self.dialogue.lines()
            self.settle()
            if not is_late:
                break
        detail = f"took {', '.join(late)} s {occasion}, and had {allowance:g} s"
        if len(late) == TRIES:
            raise Lateness(detail, dialogue)
        if late:
            self.doubt = Doubt(f"{detail}; it was in time at the next try", dialogue)
        return answer
