import pytest

from henka.adapters.engines.dialects import DIALECTS
from henka.adapters.engines.replies import allowed_values
from henka.adapters.engines.scores import MATE


def reply_after(protocol, text):
    dialect = DIALECTS[protocol]()
    assert dialect.hear(f"info {text}".encode()) is None
    return dialect.hear(b"bestmove 7g7f")


@pytest.mark.parametrize(
    ("protocol", "text", "score"),
    [
        ("usi", "cp -35", -35),
        ("usi", "cp 99999999999999999999", 100_000),
        ("usi", "mate 5", MATE - 5),
        ("usi", "mate -4", 4 - MATE),
        ("usi", "mate +", MATE),
        ("usi", "mate -", -MATE),
        ("uci", "mate 3", MATE - 5),
        ("uci", "mate -2", 4 - MATE),
        ("ugi", "mate 3", MATE - 5),
        ("uci", "mate 0", -MATE),
        ("uci", "cp high", None),
    ],
)
def test_scores(protocol, text, score):
    assert reply_after(protocol, f"depth 2 score {text} nodes 7").score == score


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("multipv 1 score cp 5", True),
        ("score cp 5 string no lowerbound", True),
        ("multipv 2 score cp 5", False),
        ("multipv 10 score cp 5", False),
        ("string my score cp 5", False),
        ("score cp 5 lowerbound", False),
        ("score mate -2\tupperbound nodes 5", False),
    ],
)
def test_only_the_best_lines_exact_score_counts(text, counts):
    assert (reply_after("usi", text).score is not None) == counts


def test_nodes_are_not_read_from_a_string():
    assert [reply_after("uci", text).nodes for text in ("time 5 nodes 70", "string 3 nodes 70")] == [70, None]


def test_option_names_may_hold_spaces():
    dialect = DIALECTS["uci"]()
    dialect.hear_greeting("option name Skill Level type combo default a var a var b")
    assert dialect.option_types == {"Skill Level": "combo default a var a var b"}


@pytest.mark.parametrize(
    ("option_type", "good", "bad"),
    [
        ("spin default 1 min -2 max 8", ["-2", "8"], ["9", "many", ""]),
        ("check default false", ["True", "0"], ["on"]),
        ("combo default Off var Off var White Only", ["off", "White Only"], ["White"]),
        ("string default a var b", ["", "c"], []),
    ],
)
def test_values_that_a_declaration_leaves_out(option_type, good, bad):
    assert [value for value in good + bad if allowed_values(option_type, value)] == bad
