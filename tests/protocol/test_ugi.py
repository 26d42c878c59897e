import pytest

from tests.driver import errors, script, starting

QUERIES = ["query p1turn", "query gameover", "query result"]


@pytest.mark.parametrize(
    ("variant", "position", "answers"),
    [
        ("bario", "startpos", "true false none"),
        ("bario", "startpos moves c3c4", "false false none"),
        ("more10", "fen 2/2/k1/K1/2 w - - 0 1 moves a2a3", "false true p1win"),
        ("more10", "fen Ut/t1/2/2/2 w - - 0 1", "true true p2win"),
        ("shogi", "startpos moves" + " e1e2 e9e8 e2e1 e8e9" * 3, "true true draw"),
    ],
)
def test_queries(variant, position, answers):
    lines = script(["ugi", "uginewgame", f"position {position}", *QUERIES], variant)
    assert starting("response", lines) == [f"response {answer}" for answer in answers.split()]


def test_an_unknown_query_is_named():
    assert "unknown query 'weather'" in errors(script(["ugi", "query weather"]))[0]


def test_a_whole_game_as_cute_games_plays_it(start_engine):
    engine = start_engine("more10", "ugi")
    moves = []
    while engine.ask(f"position startpos moves {' '.join(moves)}\nquery gameover", "response")[-1] == "response false":
        moves += engine.ask("go p1time 200 p2time 200 p1inc 2 p2inc 2", "bestmove")[-1].split()[1:]
    assert engine.ask("query result", "response")[-1] in ("response p1win", "response p2win")
