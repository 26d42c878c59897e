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


def test_an_unknown_query_is_named_and_answered():
    lines = script(["ugi", "query weather"])
    assert ("unknown query 'weather'" in errors(lines)[0], lines[-1]) == (True, "response none")


def test_queries_are_answered_without_a_position():
    lines = script(["ugi", "position fen 9/9", *QUERIES, "query p1turn " + "x" * 1_000_000])
    assert starting("response", lines) == [f"response {answer}" for answer in ("false", "false", "none", "false")]


@pytest.mark.parametrize(
    ("option", "position", "result"),
    [
        ("MaxMovesToDraw value 2", "startpos moves c3c4 g7g6 b2h8+", "draw"),
        ("MaxMovesToDraw value 2", "startpos moves c3c4", "none"),
        ("MaxMovesToDraw value 1", "sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G 1 moves G*5b", "p1win"),
        ("EnteringKingRule value CSARule27", "sfen RB2K2BR/GG5GG/S7S/9/9/9/9/9/4k4 b 2P 1", "p1win"),
        ("Hash value 1", "sfen RB2K2BR/GG5GG/S7S/9/9/9/9/9/4k4 b 2P 1", "none"),
    ],
)
def test_options_can_end_the_game(option, position, result):
    lines = script(["ugi", f"setoption name {option}", f"position {position}", *QUERIES[1:]])
    assert lines[-2:] == [f"response {str(result != 'none').lower()}", f"response {result}"]


def test_a_whole_game_as_cute_games_plays_it(start_engine):
    engine = start_engine("more10", "ugi")
    moves = []
    while engine.ask(f"position startpos moves {' '.join(moves)}\nquery gameover", "response")[-1] == "response false":
        moves += engine.ask("go p1time 200 p2time 200 p1inc 2 p2inc 2", "bestmove")[-1].split()[1:]
    assert engine.ask("query result", "response")[-1] in ("response p1win", "response p2win")
