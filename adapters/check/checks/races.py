"""Commands that arrive during a search, or cross its beginning or its end."""

from functools import partial

from henka.adapters.check.findings import Absence, Failure
from henka.adapters.check.probe import Probe, milliseconds
from henka.adapters.check.samples import Sample, endings
from henka.engine import Clock, Limits

ROUNDS = 10
_UNASKED = "sent bestmove under go infinite before stop"


def _stop_in_time(probe: Probe, sample: Sample, limits: Limits, fault: str, *, ponders: bool = False) -> None:
    def begin() -> None:
        probe.go(sample, limits, ponders=ponders)
        probe.expect_no_move(probe.movetime / 2, fault)
        probe.send("stop")

    probe.in_time(probe.movetime, "after stop", begin)


def stop(probe: Probe) -> None:
    _stop_in_time(probe, probe.level[0], Limits(), _UNASKED)


def infinite(probe: Probe) -> None:
    """The move is held even when there is nothing left to search."""
    _stop_in_time(probe, endings(probe.variant, 1)[0], Limits(), f"{_UNASKED}, where the game is decided")


def ping(probe: Probe) -> None:
    probe.go(probe.level[0], Limits())
    probe.expect_no_move(probe.movetime / 10, _UNASKED)
    probe.send("isready")
    words = probe.listen(probe.patience, "readyok", "bestmove")
    if words is None:
        raise Failure(f"sent no readyok in {probe.patience:g} s during a search")
    if words[0] == "bestmove" or probe.listen(probe.movetime / 10, "bestmove"):
        raise Failure("ended its search at isready")
    probe.send("stop")
    probe.answer("after stop")
    probe.settle()


def early_stop(probe: Probe) -> None:
    """An engine that clears its stop flag in the search's thread loses a `stop` that comes with the `go`."""
    for index in range(ROUNDS):
        probe.go(probe.level[index % 2], Limits(), "stop")
        probe.answer("after a stop that came right behind its go")
        probe.settle()


def late_stop(probe: Probe) -> None:
    """A `stop` may cross the `bestmove`. It must then neither bring another nor end the next search."""
    seconds = probe.movetime / 20
    for index in range(ROUNDS):
        probe.go(probe.level[index % 2], probe.limit(seconds))
        answer = probe.answer_within(2 * seconds * index / ROUNDS)
        probe.send("stop")
        if answer is None:
            probe.answer("after stop")
        probe.settle("sent a second bestmove when stop crossed the first")
    probe.send("stop")
    probe.settle("answered stop with bestmove, though it was not searching")
    _stop_in_time(probe, probe.level[0], Limits(), "a stop that came while it was idle ended its next search")


def ponder(probe: Probe) -> None:
    """A manager lets an engine ponder only on a move that it has offered."""
    option = probe.dialect.declared_name("Ponder") or probe.dialect.implied_options.get("ponder")
    if option is None:
        raise Absence("has no option Ponder")
    probe.client.set_option(option, "true")
    probe.settle()
    expected = _expected_position(probe)
    # The clock runs out while it ponders, unless the engine starts it at the hit.
    limits = Limits(clock=Clock(milliseconds(probe.movetime)))
    unasked = "sent bestmove under go ponder before ponderhit or stop"

    def hit() -> None:
        probe.go(expected, limits, ponders=True)
        probe.expect_no_move(1.1 * probe.movetime, unasked)
        probe.send("ponderhit")

    probe.in_time(probe.movetime, "after ponderhit", hit)
    early_hit = partial(probe.go, expected, limits, "ponderhit", ponders=True)
    probe.in_time(probe.movetime, "after a ponderhit that came right behind its go", early_hit)
    _stop_in_time(probe, expected, limits, unasked, ponders=True)
    probe.client.set_option(option, "false")
    probe.search(probe.level[1])


def _expected_position(probe: Probe) -> Sample:
    for sample, share in zip(probe.level, (0.2, 1), strict=True):
        answer = probe.search(sample, share)
        if answer.move and answer.ponder:
            board = sample.board.copy()
            board.push(answer.move)
            board.push(answer.ponder)
            if not board.outcome():
                return Sample(board, "the position that it expects")
    raise Absence("offers no move to ponder on")
