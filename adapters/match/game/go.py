"""The `go` line, as USI and UCI spell it."""

from collections.abc import Sequence

from .clock import Clock


def go_command(
    protocol: str, clocks: Sequence[Clock], mover: int, *, is_prepaid: bool = False, ponders: bool = False
) -> bytes:
    """Return the `go` line. `clocks` holds the first player's, then the second's.

    Under `is_prepaid` the engine adds each increment to its clock, so the clocks are told without them.
    """
    own = clocks[mover]
    limit = own.limit
    line = "go ponder" if ponders else "go"
    if limit.has_clock:
        # Engines expect both clocks, so an opponent without one is shown with ours.
        first, second = (clock if clock.limit.has_clock else own for clock in clocks)
        one, two = "bw" if protocol == "usi" else "wb"
        read = _prepaid_reading if is_prepaid and limit.increment else _clock_reading
        line += f" {one}time {read(first)} {two}time {read(second)}"
        if limit.increment:
            line += f" {one}inc {_milliseconds(first.limit.increment)} {two}inc {_milliseconds(second.limit.increment)}"
        elif limit.byoyomi or protocol == "usi":
            line += f" byoyomi {_milliseconds(limit.byoyomi)}"
        if limit.moves:
            line += f" movestogo {own.moves_to_go}"
    if limit.per_move:
        line += f" movetime {_milliseconds(limit.per_move)}"
    if limit.depth:
        line += f" depth {limit.depth}"
    if limit.nodes:
        line += f" nodes {limit.nodes}"
    return f"{line}\n".encode()


def _clock_reading(clock: Clock) -> int:
    # Many engines take a clock of 0 without byoyomi to mean that there is no limit.
    return max(_milliseconds(clock.remaining), 0 if clock.limit.byoyomi else 1)


def _prepaid_reading(clock: Clock) -> int:
    # Rounded down, so that no more is announced than is allowed.
    return max(int(clock.remaining * 1000 + 1e-6) - _milliseconds(clock.limit.increment), 0)


def _milliseconds(seconds: float) -> int:
    return round(seconds * 1000)
