"""The library names a wrong argument, and lets Ctrl-C through."""

import signal
import threading

import pytest

from henka.engine import Board, Limits, Searcher, search


@pytest.mark.parametrize(
    "call",
    [
        lambda: Board("bario", 5),
        lambda: Board(5),
        lambda: Board().hand(-1),
        lambda: Board().pile(2),
        lambda: Board().hand("first"),
        lambda: Board().push(5),
        lambda: Board().perft("3"),
        lambda: Board().piece_at("z9"),
        lambda: Board().legal_moves_to(5),
        lambda: Board().is_legal(5),
        lambda: Board().gives_check(None),
        lambda: Board().attackers(2, "5e"),
        lambda: Board().attackers(0, "z9"),
        lambda: Board().can_declare("TryRule"),
        lambda: search("startpos", depth=1),
        lambda: search(Board(), depth="1"),
        lambda: search(Board(), movetime="1"),
        lambda: Searcher().search(Board(), 3),
        lambda: Searcher().search(Board(), Limits(clock=1000)),
        lambda: Searcher().search(Board(), Limits(depth=1), control="stop"),
        lambda: Searcher("32"),
        lambda: Searcher().load_network(5),
    ],
)
def test_a_wrong_argument_is_a_type_or_value_error(call):
    with pytest.raises((TypeError, ValueError)):
        call()


@pytest.mark.parametrize(
    "call", [lambda: Board("bario").perft(12), lambda: search(Board("bario"), depth=100)], ids=["perft", "search"]
)
def test_ctrl_c_ends_work_that_would_take_years(call):
    threads = threading.active_count()
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt) as caught:
        call()
    assert "interruptibly" in [entry.name for entry in caught.traceback]
    for thread in threading.enumerate()[threads:]:
        thread.join(60)
    assert threading.active_count() == threads
