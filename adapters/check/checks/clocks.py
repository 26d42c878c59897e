"""The clocks, for each side."""

from functools import partial

from henka.adapters.check.answers import Answer
from henka.adapters.check.findings import Absence, Doubt, Failure, Lateness
from henka.adapters.check.probe import Probe, milliseconds
from henka.adapters.check.samples import Sample

_AMPLE = 200  # move times


def _fields(probe: Probe, field: str, first: int, second: int | None = None) -> str:
    one, two = "bw" if probe.protocol == "usi" else "wb"
    return f"{one}{field} {first} {two}{field} {first if second is None else second}"


def sudden_death(probe: Probe, first: int, second: int | None = None) -> str:
    return _fields(probe, "time", first, second) + (" byoyomi 0" if probe.protocol == "usi" else "")


def _timed(probe: Probe, sample: Sample, limit: str) -> Answer:
    return probe.in_time(probe.movetime, f"after go {limit}", partial(probe.go, sample, limit))


def _timed_for_each_side(probe: Probe, limit: str) -> list[Answer]:
    return [_timed(probe, sample, limit) for sample in probe.level]


def main_time(probe: Probe) -> None:
    _timed_for_each_side(probe, sudden_death(probe, milliseconds(probe.movetime)))


def own_clock(probe: Probe) -> None:
    """The opponent has ample time, so that an engine that reads the wrong clock is late."""
    own = milliseconds(probe.movetime)
    for sample, times in zip(probe.level, ((own, _AMPLE * own), (_AMPLE * own, own)), strict=True):
        try:
            _timed(probe, sample, sudden_death(probe, *times))
        except Lateness as lateness:
            first = "btime" if probe.protocol == "usi" else "wtime"
            raise Failure(f"{lateness}; {first} is the first player's clock", lateness.dialogue) from None


def increment(probe: Probe) -> None:
    """In USI the mover may spend this move's increment. In UCI it comes only after the move."""
    time = milliseconds(probe.movetime)
    own, added = (0, time) if probe.protocol == "usi" else (time, 4 * time)
    answers = _timed_for_each_side(probe, f"{_fields(probe, 'time', own)} {_fields(probe, 'inc', added)}")
    if probe.protocol == "usi" and max(answer.seconds for answer in answers) < probe.movetime / 25:
        dialogue = probe.dialogue.lines()
        if probe.search(probe.level[0], share=1).seconds > probe.movetime / 2:
            raise Doubt("moves at once when it has only its increment, which in USI it may spend", dialogue)


def byoyomi(probe: Probe) -> None:
    time = milliseconds(probe.movetime)
    for sample, own in zip(probe.level, (0, time // 2), strict=True):
        _timed(probe, sample, f"{_fields(probe, 'time', own)} byoyomi {time - own}")


def moves_to_go(probe: Probe) -> None:
    _timed_for_each_side(probe, f"{_fields(probe, 'time', milliseconds(probe.movetime))} movestogo 1")


def movetime(probe: Probe) -> None:
    sample, limit = probe.level[0], f"movetime {milliseconds(probe.movetime)}"
    if probe.protocol == "uci":
        _timed(probe, sample, limit)
        return
    # It is no part of USI, though most engines know it.
    probe.go(sample, limit)
    answer = probe.answer_within(probe.movetime + probe.patience)
    if answer is None:
        raise Absence("does not end a search at go movetime")
    probe.settle()
    if answer.seconds > probe.movetime + probe.client.settings.limit.margin:
        try:
            _timed(probe, sample, limit)
        except Lateness as lateness:
            raise Doubt(f"{lateness}; USI does not require it", lateness.dialogue) from None


def no_time(probe: Probe) -> None:
    """No engine can keep to 1 ms, but it must not take that for no limit, nor be left without a move."""
    _timed_for_each_side(probe, sudden_death(probe, 1))
