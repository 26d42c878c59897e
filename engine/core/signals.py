"""How one thread tells long-running compiled code to stop."""

import cython

if not cython.compiled:
    from .intrinsics import int64_t, load_shared, microseconds, store_shared

Alarm = cython.struct(stopped=int64_t, deadline=int64_t)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_ringing(alarm: cython.pointer[Alarm]) -> cython.bint:
    deadline: int64_t = load_shared(cython.address(alarm.deadline))
    return load_shared(cython.address(alarm.stopped)) != 0 or (deadline != 0 and microseconds() >= deadline)


@cython.final
@cython.cclass
class Signals:
    """A stop flag and a deadline, which any thread may set."""

    alarm = cython.declare(Alarm)

    def stop(self) -> None:
        store_shared(cython.address(self.alarm.stopped), 1)

    def stop_after(self, seconds: cython.double) -> None:
        delay: cython.double = min(seconds, 1e9) if seconds > 0 else 0
        store_shared(cython.address(self.alarm.deadline), microseconds() + cython.cast(int64_t, 1e6 * delay))

    def should_stop(self) -> bool:
        return bool(is_ringing(cython.address(self.alarm)))
