import random

import pytest

from henka.engine import VARIANTS, Board
from henka.engine.books.book import Book
from henka.engine.books.openings import shipped_suite


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_suite_has_2000_different_games_in_progress(variant):
    keys = []
    for moves in shipped_suite(variant):
        board = Board(variant)
        for move in moves:
            board.push(move)
        assert not board.outcome()
        keys.append(board.key)
    assert len(keys) == len(set(keys)) == 2000


@pytest.mark.parametrize("variant", ["bario", "shogi"])
def test_a_shipped_book_varies_its_games(variant):
    book, dice, keys = Book.open("", variant), random.Random(1), set()
    for _ in range(100):
        board = Board(variant)
        while choice := book.choose(board, dice, seconds=60):
            board.push(choice.pv[0])
        keys.add(board.key)
    assert len(keys) >= 80
