"""Counts the solver's nodes, tells it when to stop, and lets Python run now and then."""

from cython import bint, cast, cfunc, declare, p_void, pointer, struct, void

from henka.engine.core.native import int64_t, native, native_class, native_inline, native_with_gil
from henka.engine.core.native.stop_flag import StopFlag, should_stop

from .constants import NODES_PER_CLOCK_CHECK, NODES_PER_POLL

# Until `grace` nodes the stop flag is ignored.
Watch = struct(
    stop_flag=pointer[StopFlag],
    poller=p_void,
    nodes=int64_t,
    node_limit=int64_t,
    grace=int64_t,
    aborted=bint,
)


@native_class
class Poller:
    """Runs a callback from within the search, and with it any signal handler. Keeps what either raises for later."""

    callback = declare(object)
    fault = declare(object)

    @cfunc
    def run(self) -> bint:
        try:
            if self.fault is None:
                self.callback()
        except BaseException as fault:
            self.fault = fault
        return self.fault is None

    @cfunc
    def finish(self) -> bint:
        fault, self.fault, self.callback = self.fault, None, None
        if fault is not None:
            raise fault
        return True


@native_with_gil
def poll_python(watch: pointer[Watch]) -> bint:
    return cast(Poller, watch.poller).run()


@native
def must_halt(watch: pointer[Watch], polls: bint) -> bint:
    if (watch.nodes >= watch.grace and should_stop(watch.stop_flag)) or (polls and not poll_python(watch)):
        watch.aborted = True
        return True
    return False


@native_inline
def count_proof_node(watch: pointer[Watch]) -> void:
    watch.nodes += 1
    if watch.nodes >= watch.node_limit:
        watch.aborted = True
    if watch.nodes % NODES_PER_CLOCK_CHECK == 0:
        must_halt(watch, watch.nodes % NODES_PER_POLL == 0)
