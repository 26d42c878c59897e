"""How one thread tells long-running compiled code to stop."""

from cython import address, bint, cast, declare, double, pointer, struct

from henka.engine.core.native import int64_t, load_shared, microseconds, native_class, native_inline, store_shared

StopFlag = struct(stopped=int64_t, deadline=int64_t)


@native_inline
def should_stop(stop_flag: pointer[StopFlag]) -> bint:
    deadline: int64_t = load_shared(address(stop_flag.deadline))
    return load_shared(address(stop_flag.stopped)) != 0 or (deadline != 0 and microseconds() >= deadline)


@native_class
class Signals:
    """A stop flag and a deadline, which any thread may set."""

    stop_flag = declare(StopFlag)

    def stop(self) -> None:
        store_shared(address(self.stop_flag.stopped), 1)

    def stop_after(self, seconds: double) -> None:
        delay: double = min(seconds, 1e9) if seconds > 0 else 0
        store_shared(address(self.stop_flag.deadline), microseconds() + cast(int64_t, 1e6 * delay))

    def should_stop(self) -> bool:
        return bool(should_stop(address(self.stop_flag)))
