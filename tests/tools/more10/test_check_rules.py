"""The checker's own rules give the published counts."""

import pytest

from henka.engine import Board
from tests.cases import random_game, rows
from tests.engine.games.more10.tablebase.positions import name_of
from tools.more10.checker.rules import START, after_move, mirrored, successors


def perft(name, depth):
    afters = successors(name) if any(map(str.islower, name)) else []
    return len(afters) if depth == 1 else sum(perft(after, depth - 1) for after in afters)


def test_the_start():
    assert name_of(Board("more10")) == START


def test_perft():
    for fen, *counts in rows("more10-perft.txt"):
        name = name_of(Board("more10", fen))
        assert [f"D{depth} {perft(name, depth)}" for depth in (1, 2, 3, 4)] == counts[:4], fen


@pytest.mark.parametrize("seed", range(5))
def test_moves_are_read_as_henka_writes_them_and_have_mirror_images(seed):
    name = START
    for board in random_game("more10", seed):
        assert sorted(successors(mirrored(name))) == sorted(map(mirrored, successors(name)))
        if board.move_stack:
            name = after_move(name, str(board.move_stack[-1]), by_black=not board.turn)
        assert name == name_of(board)


@pytest.mark.parametrize("move", ["b1b2t", "b1b3d", "b1b3", "a4a3t", "a3b3t", "c1b3t", "b1b3tt", ""])
def test_what_is_no_first_move(move):
    assert after_move(START, move, by_black=False) is None
