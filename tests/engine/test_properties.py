import copy
import pickle
import random
from collections import Counter

import pytest

from henka.engine import VARIANTS, Board, IllegalMoveError, Side
from henka.engine.core import Game, Signals, TranspositionTable, Worker
from henka.engine.core.constants import (
    BARIO,
    CAPTURES,
    DEFINES,
    MORE10,
    NO_SQUARE,
    ORIGIN_SHIFT,
    PROMOTES,
    QUIET_MOVES,
    SHOGI,
)
from henka.engine.network import policy_for
from tests.cases import known_positions, random_game


def boards(variant, games=6):
    for seed in range(games * (8 if variant == "more10" else 1)):
        yield from random_game(variant, seed)
    for seed, start in enumerate(known_positions(variant)):
        yield from random_game(variant, seed, 20, start)


@pytest.mark.parametrize("variant", VARIANTS)
def test_pop_undoes_push(variant):
    chooser = random.Random(1)
    for board in boards(variant):
        before = board.sfen(), board.key, board.repetitions(), board.legal_moves
        for move in chooser.sample(before[-1], min(3, len(before[-1]))):
            board.push(move)
            assert board.pop() == move
        assert (board.sfen(), board.key, board.repetitions(), board.legal_moves) == before


@pytest.mark.parametrize("variant", VARIANTS)
def test_text_round_trips_to_the_same_key_and_moves(variant):
    for board in boards(variant):
        for text in (board.sfen(), board.fen()):
            fresh = Board(variant, text)
            assert (fresh.key, fresh.legal_moves) == (board.key, board.legal_moves)
            assert text in (fresh.sfen(), fresh.fen())
        for move in board.legal_moves[::9]:
            assert board.parse_move(move.usi()) == board.parse_move(move.uci()) == move


@pytest.mark.parametrize("variant", VARIANTS)
def test_different_positions_have_different_keys(variant):
    seen = {}
    for board in boards(variant):
        position = board.piece_map(), board.turn, [(board.hand(side), board.pile(side)) for side in Side]
        assert seen.setdefault(board.key, position) == position


def test_tiles_and_blanks_are_conserved():
    resets = 0
    for seed in range(12):
        for board in random_game("bario", seed, 300):
            in_play = Counter(piece.kind[-1] for piece in board.piece_map().values())
            in_play += Counter(board.hand(Side.FIRST)) + Counter(board.hand(Side.SECOND))
            tiles = in_play + Counter(board.pile(Side.FIRST)) + Counter(board.pile(Side.SECOND))
            assert [tiles[kind] for kind in "RBGSNLPK"] == [2, 2, 4, 4, 4, 4, 18, 2]
            assert sum(in_play[kind] for kind in "RBGSNLU") == 20
            move = board.pop()
            resets += board.causes_reset(move)
            board.push(move)
    assert resets > 20


@pytest.mark.parametrize("variant", VARIANTS)
def test_no_move_leaves_a_position_that_would_be_refused(variant):
    for board in list(map(Board.copy, boards(variant, games=3)))[::25]:
        for move in board.legal_moves:
            board.push(move)
            assert Board(variant, board.sfen()).key == board.key
            board.pop()


@pytest.mark.parametrize("variant", VARIANTS)
def test_captures_and_quiet_moves_make_up_all_moves(variant):
    for board in boards(variant):
        game = board._game
        assert sorted(game.legal_moves(CAPTURES) + game.legal_moves(QUIET_MOVES)) == sorted(game.legal_moves())


@pytest.mark.parametrize("variant", ["bario", "shogi"])
def test_checks_and_promotions_are_generated_directly(variant):
    checks = 0
    for board in boards(variant, games=3):
        game = board._game
        # Once a side has no blank, every move resets, and the piece that lands is another.
        if (found := game.checks_and_promotions()) is None or any(map(board.causes_reset, board.legal_moves)):
            continue
        promotions, direct, any_checks = set(), set(), set()
        for move in game.legal_moves(QUIET_MOVES):
            game.push(move)
            checkers = game.checkers()
            game.pop()
            promotions |= {move} if move & PROMOTES else set()
            any_checks |= {move} if checkers else set()
            direct |= {move} if move & 255 in checkers else set()
        assert len(set(found)) == len(found)
        assert promotions <= set(found) <= promotions | any_checks, board.sfen()
        assert direct <= set(found), board.sfen()
        checks += len(set(found) - promotions)
    assert checks > 500


@pytest.mark.parametrize("variant", ["bario", "shogi"])
def test_near_the_leaves_only_drops_and_defining_moves_are_left_out_and_no_direct_check(variant):
    left_out = 0
    for board in boards(variant, games=3):
        game = board._game
        if (found := game.pointed_moves()) is None or any(map(board.causes_reset, board.legal_moves)):
            continue
        quiets = set(game.legal_moves(QUIET_MOVES))
        assert len(set(found) & quiets) == len(found), board.sfen()
        for move in quiets - set(found):
            assert move & DEFINES or move >> ORIGIN_SHIFT & 255 == NO_SQUARE, board.sfen()
            assert move not in game.checks_and_promotions(), board.sfen()
            left_out += 1
    assert left_out > 500


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_search_is_offered_each_legal_move_once(variant):
    worker, table = Worker(), TranspositionTable(1)
    for board in boards(variant):
        worker.load(board._game, table, Signals(), 1, 1, None, None, policy_for(variant, None))
        assert sorted(worker.ordered_moves()) == sorted(board._game.legal_moves()), board.sfen()


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_quick_legality_test_agrees_with_the_generator(variant):
    earlier = []
    for board in boards(variant, games=3):
        legal = set(board._game.legal_moves())
        earlier = [*earlier[-4:], Board(variant, board.sfen())._game]
        for source in earlier[::2] + earlier[-2:-1]:
            for move in source.legal_moves():
                assert board._game.is_still_legal(source, move) == (move in legal), board.sfen()


def test_copies_keep_the_history_and_go_their_own_way():
    *_, board = random_game("bario", 3, 40)
    for twin in (board.copy(), copy.copy(board), copy.deepcopy(board), pickle.loads(pickle.dumps(board))):
        assert (twin.sfen(), twin.move_stack) == (board.sfen(), board.move_stack)
        twin.pop()
        assert len(board.move_stack) == 40
    assert board.root().sfen() == Board("bario").sfen()


def test_a_game_holds_twenty_thousand_plies():
    board = Board("shogi")
    for move in ["5i5h", "5a5b", "5h5i", "5b5a"] * 5000:
        board.push(move)
    with pytest.raises(IllegalMoveError, match="20000 plies"):
        board.push("5i5h")


def test_misuse_is_refused():
    with pytest.raises(IndexError):
        Board().pop()
    with pytest.raises(ValueError, match="unknown game"):
        Board("chess")
    with pytest.raises(IllegalMoveError):
        Board("shogi").push(Board("more10").legal_moves[0])


def test_the_core_survives_arbitrary_bytes():
    chooser = random.Random(7)

    def sparse(size, density):
        return bytes(chooser.choice([*range(33), 255]) if chooser.random() < density else 0 for _ in range(size))

    outcomes = Counter()
    for _ in range(4000):
        kind = chooser.choice([SHOGI, BARIO, MORE10])
        board = sparse(chooser.choice([10, 81, 81, 5]), chooser.choice([0.05, 0.2]))
        try:
            game = Game(kind, board, chooser.randrange(2), sparse(32, 0.02), sparse(32, 0.01))
        except ValueError:
            outcomes["refused"] += 1
            continue
        outcomes["loaded"] += 1
        assert game.board() == board
        assert not game.push(chooser.getrandbits(32) | 1 << 31)
        for _ in range(20):
            game.evaluate()
            assert not game.has_moves() or game.push(chooser.choice(game.legal_moves()))
    assert min(outcomes["refused"], outcomes["loaded"]) > 100
