import threading

import pytest

from henka.engine import Analysis, Board, Limits, Score, Searcher, Side
from henka.engine.games.more10.tablebase import Tablebase, Value
from henka.engine.review import Judgement, Reviewer, annotate, decisive_move
from henka.engine.review.judgement import Prospect
from tests.engine.records.support import random_record, read

# Sente gives a bishop away, and Gote takes it.
GIFT = "7g7f 3c3d 8h3c+ 2b3c"
LIMITS = Limits(nodes=5000)


def review(text, variant="shogi", limits=LIMITS, threads=2, tablebase=None):
    return list(Reviewer(limits, threads).review(read(text, variant).board(), tablebase))


@pytest.fixture(scope="module")
def endgames(tmp_path_factory):
    tablebase = Tablebase(tmp_path_factory.mktemp("endgames"))
    tablebase.build(Board("more10", "uu/2/2/2/UU w"))
    return tablebase


def test_a_blunder_is_marked_and_gets_a_legal_better_line():
    judgements = review(GIFT)
    assert [(each.ply, each.side, each.move) for each in judgements] == [
        (n, n % 2, m) for n, m in enumerate(GIFT.split())
    ]
    assert [each.mark for each in judgements] == [None, None, "blunder", None]
    gift = judgements[2]
    assert gift.played.score.cp < -300 < gift.best.score.cp
    assert judgements[3].first_players_chance < 0.2
    assert read(f"7g7f 3c3d {' '.join(gift.line)}").moves[2] == gift.best_move != gift.move


def test_the_threads_change_no_result():
    assert review(GIFT, threads=1) == review(GIFT, threads=3)


def test_a_mate_counts_from_before_the_move():
    (mate,) = review("4k4/9/4P4/9/9/9/9/9/4K4 b G 1 moves G*5b")
    assert (mate.played, mate.loss, mate.line) == (Prospect(Score(mate=1), 1), 0, ("G*5b",))
    (missed,) = review("4k4/9/4P4/9/9/9/4p4/9/4K4 b Gg 1 moves G*1e")
    assert (missed.best_move, missed.played.score, missed.loss) == ("G*5b", Score(mate=-2), 1)


@pytest.mark.parametrize(("after_the_best", "mark"), [(3000, None), (0, "blunder")])
def test_a_danger_that_no_move_could_meet_is_not_blamed_on_the_move(monkeypatch, after_the_best, mark):
    def search(_searcher, board, _limits, report, control):
        score, move = {"": (0, "2g2f"), "7g7f": (3000, "3c3d"), "2g2f": (after_the_best, "3c3d")}[
            "".join(map(str, board.move_stack))
        ]
        return Analysis(Score(cp=score), (board.parse_move(move),))

    monkeypatch.setattr(Searcher, "search", search)
    assert review("7g7f")[0].mark == mark


def test_a_declaration_is_the_better_move():
    (judgement,) = review("4K4/G8/+P+P+P+P+P+P+P+P+P/9/9/9/9/9/4k4 b 2R2B 1 moves R*1e")
    assert judgement.line == ("win",)


def test_a_game_that_ends_in_a_repetition_or_has_no_moves():
    assert review("startpos" + " 5i5h 5a5b 5h5i 5b5a" * 3, limits=Limits(depth=1))[-1].played == Prospect(
        Score(cp=0), 0.5
    )
    assert review("startpos") == []


def test_stopping_ends_a_search_that_has_no_limit():
    reviewer = Reviewer(Limits(), 2)
    threading.Timer(0.05, reviewer.stop).start()
    assert list(reviewer.review(read(GIFT).board())) == []
    assert not any(thread.name.startswith("review") for thread in threading.enumerate())


def test_the_tablebase_names_the_move_that_threw_the_game_away(endgames):
    board = Board("more10", "2/2/D1/Dd/1u b")
    board.push("b2a1t")
    while not board.outcome():
        board.push(endgames.move_values(board)[0][0])
    judgements = list(Reviewer(Limits()).review(board, endgames))
    assert [each.loss for each in judgements] == [1, 0, 0, 0]
    thrown = decisive_move(judgements)
    assert (thrown.ply, thrown.best.value, thrown.played.score) == (0, "win by repetition", Score(mate=-4))


def test_the_tablebase_gives_the_line_of_a_missed_win(endgames):
    (missed,) = review("2/1t/2/U1/D1 w moves a1b1u", tablebase=endgames)
    assert (missed.best_move, missed.best.score, len(missed.line), missed.loss) == ("a1b2t", Score(mate=19), 10, 1)
    assert (missed.played.value, decisive_move([missed])) == ("loss by repetition", missed)


def test_a_value_that_the_history_hides_is_taken_from_its_neighbours():
    class Hiding:
        def move_values(self, board):
            values = {1: Value("open", by_repetition="win"), 3: Value("win", 5)}
            return [(move, values.get(board.ply(), Value("open"))) for move in board.legal_moves]

    judgements = list(Reviewer(Limits()).review(random_record("more10", 0, 4).board(), Hiding()))
    assert [each.played.value for each in judgements] == [
        "loss by repetition",
        "win by repetition",
        "loss in 6 plies",
        "win in 5 plies",
    ]
    assert ([each.loss for each in judgements], decisive_move(judgements)) == ([0.5, 0, 0, 0], judgements[0])


@pytest.mark.parametrize(
    ("chances", "decisive"),
    [
        ([(0.5, 0), (1, 1)], 0),
        ([(0.5, 0), (1, 0.5), (0.5, 0), (1, 1)], 2),
        ([(0.5, 0), (1, 0)], 1),
        ([(0.5, 0), (1, 0.5)], None),
        ([(0, 0), (1, 1)], None),
    ],
)
def test_only_the_last_turn_of_the_game_is_decisive(chances, decisive):
    judgements = [
        Judgement(ply, Side(ply % 2), "", Prospect(Score(), played, "exact"), Prospect(Score(), best, "exact"), ("",))
        for ply, (best, played) in enumerate(chances)
    ]
    assert decisive_move(judgements) == (None if decisive is None else judgements[decisive])


def test_the_same_review_twice_adds_nothing_more():
    judgements = review(GIFT)
    once = annotate(read(GIFT), judgements)
    assert annotate(once, judgements) == once


def test_annotation_adds_to_a_copy():
    text = "7g7f! {mine} 3c3d (8c8d) 8h3c+ 2b3c"
    record, judgements = read(text), review(GIFT)
    first, second, gift, _ = annotate(record, judgements).plies
    assert record == read(text)
    assert (first.comment[:11], first.nags, second.variations) == ("mine\n[%eval", (1,), record.plies[1].variations)
    assert (gift.nags, gift.variations[0].moves) == ((4,), list(judgements[2].line))
    assert "[%eval -" in gift.comment
    assert f"{judgements[2].best_move} was better" in gift.comment
