"""The checks' side of the dialogue with one engine process. Every wait has a deadline."""

from collections import deque
from collections.abc import Callable
from time import perf_counter

from henka.adapters.engines.dialects.uci import Uci
from henka.adapters.engines.game import Game
from henka.adapters.engines.replies import Reply, SearchInfo
from henka.adapters.match.players.client import PlayerClient
from henka.engine import Clock, Limits

from .answers import Answer, check_line, read_answer
from .dialogue import Dialogue
from .findings import Doubt, Failure, Finding, Lateness
from .samples import Sample, level_samples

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
        self.dialect = client.dialect
        self.patience = client.timeouts.silence
        self.level = level_samples(variant)
        self.is_in_game = False
        self.doubt: Doubt | None = None
        """It becomes the check's finding, unless the check goes on to find another."""
        self.remarks = remarks
        """What was wrong with the lines of any search so far. One check reports it, so that the others can go on."""
        self._sample = self.level[0]
        self._lines: deque[bytes] = deque(maxlen=_LINES_JUDGED)
        self._reports: deque[SearchInfo] = deque(maxlen=_LINES_JUDGED)
        self._reply: Reply | None = None
        self._sent_at = 0.0

    def send(self, *lines: str) -> None:
        """Send lines in one write, and start the clock."""
        self._sent_at = perf_counter()
        self.client.send(*lines)

    def limit(self, seconds: float) -> Limits:
        """Return the limit for one move that every engine of the protocol knows."""
        time = milliseconds(seconds)
        return Limits(clock=Clock(byoyomi=time)) if self.dialect.has_byoyomi else Limits(movetime=time)

    def go(
        self, sample: Sample, limits: Limits, *following: str, opponent: Clock | None = None, ponders: bool = False
    ) -> None:
        """Under `ponders`, the sample's last move is the one that the engine expects."""
        game = Game.of(sample.board)
        request = self.dialect.request(game, limits, opponent, game.moves.pop() if ponders else None)
        self._sample = sample
        self._lines.clear()
        self._reports.clear()
        self.send(*request.decode().splitlines(), *following)

    def listen(self, seconds: float, *awaited: str) -> list[str] | None:
        """Return the words of the first line that begins with awaited ones, or None if none comes in time.

        The dialect's word for a move also stands for whatever else ends a search.
        """
        process, deadline = self.client.process, perf_counter() + seconds
        beginnings = [text.split() for text in awaited]
        while (line := process.read_line(deadline)) is not None:
            if words := line.decode(errors="replace").split(None, 1000):
                self._reply = self.dialect.hear(line, self._reports.append)
                if self._reply and self.dialect.move_word in awaited:
                    return [self.dialect.move_word, self._reply.move]
                if any(words[: len(beginning)] == beginning for beginning in beginnings):
                    return words
                self._lines.append(line)
            if process.heard_at > deadline:
                break
        return None

    def has_moved(self, seconds: float) -> bool:
        return self.listen(seconds, self.dialect.move_word) is not None

    def answer_within(self, seconds: float) -> Answer | None:
        if not self.has_moved(seconds):
            return None
        if self._reply is None:
            raise Failure(f"sent a {self.dialect.move_word} that was not asked for")
        reply = self._reply._replace(seconds=max(self.client.process.heard_at - self._sent_at, 0.0))
        answer = read_answer(self.dialect, self._sample.board, reply, list(self._reports), self._sample.is_level)
        if isinstance(self.dialect, Uci):  # elsewhere the lines are free text
            self._judge_lines(self.dialect)
        return answer

    def _judge_lines(self, dialect: Uci) -> None:
        for line in self._lines:
            try:
                check_line(dialect, self._sample.board, line)
            except Finding as finding:
                if not any(type(known) is type(finding) for known in self.remarks):
                    self.remarks.append(type(finding)(str(finding), self.dialogue.lines()))

    def answer(self, occasion: str, allowance: float = 0.0) -> Answer:
        """Wait for a move that is due in so many seconds, however late it is."""
        answer = self.answer_within(allowance + self.patience)
        if answer is None:
            raise Lateness(f"sent no {self.dialect.move_word} in {allowance + self.patience:g} s {occasion}")
        return answer

    def search(self, sample: Sample, share: float = 0.1) -> Answer:
        """Ask for a move in a share of the move time, without holding the engine to that."""
        self.go(sample, self.limit(share * self.movetime))
        answer = self.answer("after go", share * self.movetime)
        self.settle()
        return answer

    def expect_no_move(self, seconds: float, fault: str) -> None:
        if self.has_moved(seconds):
            raise Failure(fault)

    def settle(self, fault: str = "sent a second {move} for one go") -> None:
        """See that an idle engine is ready, and has nothing more to say. `{move}` is the dialect's word for one."""
        if ping := self.dialect.ping():
            self.send(ping.command)
            words = self.listen(self.client.timeouts.ready, ping.answer, self.dialect.move_word)
            if words is None:
                raise Failure(f"sent no {ping.answer} in {self.client.timeouts.ready:g} s")
            if words[0] == self.dialect.move_word:
                raise Failure(fault.format(move=words[0]))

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
