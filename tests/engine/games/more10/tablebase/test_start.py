import pytest

from henka.engine.games.more10.tablebase import winning_candidates
from tests.cases import after


@pytest.mark.parametrize(
    ("fen", "moves", "candidates"),
    [
        ("startpos", "", ["b1b3t", "b2b3t"]),
        ("dk/ut/2/TU/KD b", "", ["a4a3t", "a5a3t"]),
        ("kd/tu/2/UT/DK w", "", ["a1a3t", "a2a3t"]),
        ("dk/1t/tT/T1/KD w", "", []),
        ("startpos", "b2b3t a4a3d b3b2u a3a4u", []),
    ],
)
def test_the_proof_is_of_a_game_that_begins_with_the_start(fen, moves, candidates):
    assert list(map(str, winning_candidates(after("more10", fen, moves)))) == candidates
