"""The clocks, for each side."""

from functools import partial

from henka.adapters.check.answers import Answer
from henka.adapters.check.findings import Absence, Doubt, Failure, Lateness
from henka.adapters.check.probe import Probe, milliseconds
from henka.adapters.check.samples import Sample
from henka.engine import Clock, Limits

_AMPLE = 200  # move times


def _timed(probe: Probe, sample: Sample, limits: Limits, opponent: Clock | None = None) -> Answer:
    occasion = f"after {', '.join(probe.dialect.go(limits, sample.board.turn, opponent))}"
    return probe.in_time(probe.movetime, occasion, partial(probe.go, sample, limits, opponent=opponent))


def _timed_for_each_side(probe: Probe, clock: Clock, opponent: Clock | None = None) -> list[Answer]:
    return [_timed(probe, sample, Limits(clock=clock), opponent) for sample in probe.level]


def main_time(probe: Probe) -> None:
    _timed_for_each_side(probe, Clock(milliseconds(probe.movetime)))


def own_clock(probe: Probe) -> None:
    """The opponent has ample time, so that an engine that reads the wrong clock is late."""
    own = milliseconds(probe.movetime)
    try:
        _timed_for_each_side(probe, Clock(own), Clock(_AMPLE * own))
    except Lateness as lateness:
        raise Failure(f"{lateness}; {probe.dialect.whose_clock()}", lateness.dialogue) from None


def increment(probe: Probe) -> None:
    """In USI the mover may spend this move's increment. Elsewhere it comes only after the move."""
    time, is_prepaid = milliseconds(probe.movetime), probe.dialect.prepays_increment
    answers = _timed_for_each_side(probe, Clock(time, time if is_prepaid else 4 * time))
    if is_prepaid and max(answer.seconds for answer in answers) < probe.movetime / 25:
        dialogue = probe.dialogue.lines()
        if probe.search(probe.level[0], share=1).seconds > probe.movetime / 2:
            raise Doubt("moves at once when it has only its increment, which in USI it may spend", dialogue)


def byoyomi(probe: Probe) -> None:
    time = milliseconds(probe.movetime)
    for sample, own in zip(probe.level, (0, time // 2), strict=True):
        _timed(probe, sample, Limits(clock=Clock(own, byoyomi=time - own)))


def moves_to_go(probe: Probe) -> None:
    _timed_for_each_side(probe, Clock(milliseconds(probe.movetime), moves_to_go=1))


def movetime(probe: Probe) -> None:
    sample, limit = probe.level[0], Limits(movetime=milliseconds(probe.movetime))
    if not probe.dialect.has_byoyomi:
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
    _timed_for_each_side(probe, Clock(1))
