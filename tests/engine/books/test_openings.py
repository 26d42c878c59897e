import pytest

from henka.engine import VARIANTS, Board, search
from henka.engine.books.openings import BalancedOpenings, OpeningsError, opening_of, starting_board
from henka.engine.network import _load_shipped

QUICK = 1000


def replayed(variant, moves, start=None):
    board = Board(variant, start)
    for move in moves:
        board.push(move)
    return board


@pytest.mark.parametrize("variant", VARIANTS)
def test_openings_are_distinct_legal_and_undecided(variant):
    openings = list(BalancedOpenings(variant, 1, nodes=QUICK).draw_many(6))
    assert len({opening.position for opening in openings}) == 6
    for opening in openings:
        board = replayed(variant, opening.moves)
        assert opening_of(board) == opening
        assert not board.outcome()
        assert Board(variant, opening.position).ply() <= 1


@pytest.mark.heavy
@pytest.mark.parametrize("variant", ["bario", "shogi"])
def test_openings_stay_level_under_a_deeper_search(variant):
    boards = [replayed(variant, opening.moves) for opening in BalancedOpenings(variant, 0).draw_many(20)]
    # Of purely random ones, about a third do.
    assert sum(abs(search(board, nodes=100_000).score.cp) <= 150 for board in boards) >= 16


def test_a_series_follows_from_its_seed_whatever_the_threads_and_wherever_it_resumes():
    def series(seed=7):
        return BalancedOpenings("shogi", seed, 1, is_open=lambda _: True)

    openings = list(series().draw_many(40))
    assert {len(opening.moves) for opening in openings} == {1, 2}
    assert list(series().draw_many(40, threads=3)) == openings
    assert list(series(8).draw_many(40)) != openings
    resumed = series()
    for opening in openings[:35]:
        resumed.remember(opening.position, len(opening.moves))
    assert [resumed.draw(number) for number in range(36, 41)] == openings[35:]


def test_a_searched_opening_does_not_depend_on_earlier_searches():
    third = list(BalancedOpenings("bario", 3, nodes=QUICK).draw_many(3))[2]
    assert BalancedOpenings("bario", 3, nodes=QUICK).draw(3) == third


def test_a_tablebase_judges_every_move():
    def keeps_the_kings_home(board):
        return board.piece_at("5i") == (0, "K") and board.piece_at("5a") == (1, "K")

    for opening in BalancedOpenings("shogi", 1, is_open=keeps_the_kings_home).draw_many(20):
        assert not [move for move in opening.moves if move.startswith(("5i", "5a"))]


def test_running_out_is_reported():
    series = BalancedOpenings("more10", 1, 1, is_open=lambda _: True, may_lengthen=False)
    with pytest.raises(OpeningsError, match="found only 11 level openings of 1 plies"):
        list(series.draw_many(12))
    with pytest.raises(OpeningsError, match="found no level opening"):
        BalancedOpenings("more10", 1, is_open=lambda _: False).draw(1)


@pytest.mark.parametrize("plies", [0, 1000])
def test_an_impossible_length_is_refused(plies):
    with pytest.raises(OpeningsError, match=f"from 1 to 200 plies, not {plies}"):
        BalancedOpenings("more10", 1, plies)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_draw_can_be_abandoned(threads):
    def check():
        raise InterruptedError

    with pytest.raises(InterruptedError):
        list(BalancedOpenings("shogi", 1, check=check).draw_many(5, threads))


@pytest.mark.parametrize("handicap", ["Lance", "2 piece", "10-piece"])
def test_openings_from_a_handicap_keep_its_score(handicap):
    start = starting_board("shogi", handicap)
    level = search(start, nodes=QUICK).score.cp
    openings = list(BalancedOpenings("shogi", 1, start=start.sfen(), nodes=QUICK, may_lengthen=False).draw_many(4))
    assert len({opening.position for opening in openings}) == 4
    for opening in openings:
        board = replayed("shogi", opening.moves, start.sfen())
        assert (len(opening.moves), opening_of(board)) == (8, opening)
        assert abs(search(board, nodes=QUICK).score.cp - level) < 300 + abs(level) / 4


@pytest.mark.parametrize(
    ("variant", "position", "cause"),
    [
        ("shogi", "queen", "the handicaps are lance, "),
        ("bario", "rook", "bario has no handicaps"),
        ("shogi", "4k4/4G4/4P4/9/9/9/9/9/4K4 w - 1", "already decided"),
        ("shogi", "4k4/4G4/4P4/9/9/9/9/9/4K4 b - 1", "check"),
    ],
)
def test_a_start_at_which_no_game_can_begin(variant, position, cause):
    with pytest.raises(OpeningsError, match=cause):
        starting_board(variant, position)


def test_a_start_with_a_mate_has_no_level_openings():
    with pytest.raises(OpeningsError, match="no level opening"):
        BalancedOpenings("shogi", 1, start="4k4/9/4P4/9/9/9/9/9/4K4 b G 1", nodes=QUICK).draw(1)


def test_threads_change_no_opening_while_the_network_is_still_to_be_loaded():
    expected = list(BalancedOpenings("bario", 0, nodes=QUICK).draw_many(4))
    _load_shipped.cache_clear()
    assert list(BalancedOpenings("bario", 0, nodes=QUICK).draw_many(4, threads=4)) == expected
