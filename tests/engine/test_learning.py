import itertools
import zlib

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from henka.engine import VARIANTS, Board, IllegalMoveError, Piece, Side
from henka.engine.learning import action, action_count, legal_mask, move_of, plane_names, planes, read_games
from henka.engine.training.game_file import Batch, GameReader, batch_block
from henka.engine.training.played_game import short_move, unpack_games
from henka.engine.variant import get_variant
from tests.cases import DATA, known_positions, random_game, varied_boards

GAMES = DATA / "release-0.1.0" / "games-format-1.bin"


def assert_one_to_one(board):
    moves = board.legal_moves
    actions = [action(board, move) for move in moves]
    assert np.flatnonzero(legal_mask(board)).tolist() == sorted(actions), board.sfen()
    assert [move_of(board, number) for number in actions] == moves, board.sfen()


def turned(board):
    """Return the position with the players' places exchanged."""
    variant = get_variant(board.variant)
    squares = list(variant.geometry.square_names.values())
    opposite = dict(zip(squares, reversed(squares), strict=True))
    pieces = {opposite[square]: Piece(side.opponent, kind) for square, (side, kind) in board.piece_map().items()}
    hands, piles = ([held(side.opponent) for side in Side] for held in (board.hand, board.pile))
    return Board(board.variant, variant.compose(pieces, board.turn.opponent, hands, piles))


@settings(max_examples=150)
@given(st.sampled_from(VARIANTS), st.data())
def test_actions_and_moves_map_one_to_one(variant, data):
    start = data.draw(st.sampled_from(known_positions(variant)))
    assert_one_to_one(Board(variant, start))
    for board in itertools.islice(random_game(variant, data.draw(st.integers(0, 9999)), 100, start), 0, None, 5):
        assert_one_to_one(board)


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_move_of_a_lone_piece_has_an_action_of_its_own(variant):
    """Play is unlikely to put each kind on each square."""
    rules, tried = get_variant(variant), 0
    squares, pile = list(rules.geometry.square_names.values()), dict.fromkeys(rules.pile_kinds, 1)
    for kind, square, side in itertools.product(rules.piece_names, squares, Side):
        others = [each for each in squares[4:7] if each != square]
        filler = "U" if "U" in rules.piece_names else "G"
        pieces = {square: Piece(side, kind)} | {others[each]: Piece(each, filler) for each in Side}
        try:
            board = Board(variant, rules.compose(pieces, side, piles=[{} if side else pile, pile if side else {}]))
        except ValueError:
            continue
        assert_one_to_one(board)
        tried += 1
    assert tried > 1.7 * len(rules.piece_names) * len(squares)


@pytest.mark.parametrize("variant", VARIANTS)
def test_both_players_see_a_position_alike(variant):
    for board in varied_boards(variant):
        other = turned(board)
        assert (legal_mask(board) == legal_mask(other)).all()
        assert (planes(board)[:-2] == planes(other)[:-2]).all()
        assert (planes(board, board.turn.opponent)[:-2] == planes(other, board.turn)[:-2]).all()


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_plane_holds_what_its_name_says(variant):
    for board in varied_boards(variant):
        array, order = planes(board), -1 if board.turn else 1
        expected = {name: np.zeros(array.shape[1:]) for name in plane_names(variant)}
        owners = {board.turn: "own", board.turn.opponent: "enemy"}
        for (file, rank), (side, kind) in board.piece_map().items():
            expected[f"{owners[side]} {kind}"][::order, ::order][-int(rank), ord(file) - ord("a")] = 1
        for side, (place, held) in itertools.product(Side, (("hand", board.hand), ("pile", board.pile))):
            for kind, count in held(side).items():
                expected[f"{owners[side]} {kind} in {place}"] += count
        expected["repetitions"] += board.repetitions() - 1
        expected["second player"] += board.turn
        assert array.dtype == np.float32
        assert (array == list(expected.values())).all(), board.sfen()


def test_a_repetition_shows():
    board = Board("shogi", "startpos moves" + " 5i5h 5a5b 5h5i 5b5a" * 2)
    assert (planes(board)[plane_names("shogi").index("repetitions")] == 2).all()


@pytest.mark.parametrize(
    ("variant", "shape", "count", "checksum"),
    [
        ("bario", (60, 9, 9), 4050, 3277445493),
        ("more10", (10, 5, 2), 600, 186737636),
        ("shogi", (44, 9, 9), 2187, 2685061638),
    ],
)
def test_the_numbering_that_trained_models_depend_on_stays(variant, shape, count, checksum):
    boards = [Board(variant, position) for position in known_positions(variant)[:5]]
    numbering = [sorted((move.usi(), action(board, move)) for move in board.legal_moves) for board in boards]
    assert (planes(boards[0]).shape, action_count(variant)) == (shape, count)
    assert zlib.crc32(repr((plane_names(variant), numbering)).encode()) == checksum


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda board: action(board, "7g7e"), IllegalMoveError, "illegal move 7g7e"),
        (lambda board: move_of(board, 0), IllegalMoveError, "illegal action 0"),
        (lambda board: move_of(board, -1), IllegalMoveError, "from 0 to 2186, not -1"),
        (lambda board: move_of(board, 10**30), IllegalMoveError, "from 0 to 2186"),
        (lambda board: move_of(board, 1.0), TypeError, "float"),
        (lambda board: planes(board.sfen()), TypeError, "is a Board, not str"),
        (lambda board: planes(board, 2), ValueError, "not a valid Side"),
        (lambda board: action_count("chess"), ValueError, "unknown game"),
    ],
)
def test_a_wrong_argument_is_named(call, error, cause):
    with pytest.raises(error, match=cause):
        call(Board("shogi"))


def test_self_play_games_are_read_as_they_were_stored():
    stored = [game for batch in GameReader(GAMES).batches() for game in unpack_games(batch.packed)]
    assert stored
    for game, played in zip(read_games(str(GAMES)), stored, strict=True):
        assert tuple(short_move(move._code) for move in game.moves) == played.moves
        assert (game.outcome.result(), game.outcome.reason) == (
            ("0-1", "1/2-1/2", "1-0")[played.half_points],
            played.ending,
        )
        positions = list(game.positions())
        assert len(positions) == played.searched_plies()
        for board, move, score in positions:
            assert move == game.moves[board.ply()] and board.is_legal(move)
            assert score.mate or score.cp == played.scores[board.ply()]


def test_a_bad_file_of_games_is_refused_by_name(tmp_path):
    path = tmp_path / "games.bin"
    with pytest.raises(ValueError, match=r"cannot read .*games\.bin"):
        read_games(path)
    (game, *_) = unpack_games(next(GameReader(GAMES).batches()).packed)
    for packed in (game._replace(moves=game.moves[::-1]).pack(), game._replace(half_points=3).pack(), game.pack()[:-1]):
        path.write_bytes(GAMES.read_bytes() + batch_block(Batch(99, 1, 1, 1, packed)))
        with pytest.raises(ValueError, match=r"games\.bin is damaged in batch 99"):
            list(read_games(path))
