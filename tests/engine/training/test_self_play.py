import math
import random
import struct
from collections import Counter
from statistics import median

import pytest

from henka.engine import Board, Limits, SearchControl, Searcher
from henka.engine.core import Worker
from henka.engine.core.constants import MAX_EVALUATION, NO_SCORE
from henka.engine.network import network_variants, shipped_network, unpack_network
from henka.engine.training import RIVALS, Minibatch, Samples, comparisons
from henka.engine.training.game_file import Batch, DatagenConfig, GameFileError, GameReader, batch_block, header
from henka.engine.training.played_game import PlayedGame, short_move, unpack_games
from henka.engine.training.self_play import Order, play_batch
from tests.cases import DATA, assert_playable
from tests.networks import random_network


def quick_games(variant, batch=0, games=6):
    return play_batch(Order(variant, 100, 1, batch, games), None, SearchControl())


def replay(variant, game):
    """Yield the board before each move, with that move and its score."""
    board = Board(variant)
    for short, score in zip(game.moves, game.scores, strict=True):
        (move,) = (move for move in board.legal_moves if short_move(move._code) == short)
        yield board, move, score
        board.push(move)


def labels(samples):
    numbers = memoryview(bytearray(12 * len(samples))).cast("f")
    Minibatch(samples, list(range(len(samples)))).write_labels(numbers)
    return numbers[0::3].tolist(), numbers[1::3].tolist(), numbers[2::3].tolist()


@pytest.mark.parametrize("variant", network_variants())
def test_a_batch_depends_on_its_order_alone(variant):
    games = quick_games(variant)
    assert games == quick_games(variant) == list(unpack_games(b"".join(game.pack() for game in games)))
    assert len({game.moves for game in games + quick_games(variant, batch=1)}) == 12


@pytest.mark.parametrize("variant", network_variants())
def test_self_play_spends_about_the_nodes_that_it_is_given(variant, monkeypatch):
    worker, spent = Worker(), []

    class Counting:
        def __getattr__(self, name):
            return getattr(worker, name)

        def fixed_node_search(self, nodes, among):
            found = worker.fixed_node_search(nodes, among)
            spent.append(worker.nodes())
            return found

    monkeypatch.setattr("henka.engine.training.lone_worker.Worker", Counting)
    play_batch(Order(variant, 1000, 1, 0, 16), shipped_network(variant), SearchControl())
    assert 850 < sum(spent) / len(spent) < 1150


@pytest.mark.parametrize("variant", network_variants())
def test_samples_are_the_quiet_positions_as_the_engine_sees_them(variant):
    network = unpack_network(random_network(variant), "a test's network").weights
    samples, expected = Samples(Board(variant)._game, 0), []
    for game in quick_games(variant):
        samples.add_games(game.pack())
        first_players = game.half_points / 2
        if game.ending == "lead":
            first_players = 1 / (1 + math.exp((-1) ** len(game.scores) * game.scores[-1] / 1200))
        for board, move, score in replay(variant, game):
            if abs(score) <= MAX_EVALUATION and not board.is_check() and not board.is_capture(move):
                result = pytest.approx(abs(board.ply() % 2 - first_players), abs=1e-6)
                expected.append((board._game.evaluate(network), score, result))
    scores, _, results = labels(samples)
    evaluations = Minibatch(samples, list(range(len(samples)))).engine_scores(network)
    assert list(zip(evaluations, scores, results, strict=True)) == expected


@pytest.mark.parametrize("variant", network_variants())
def test_a_move_is_compared_with_other_calm_moves_of_its_position(variant):
    network = unpack_network(random_network(variant, largest=200), "a test's network").weights

    def calm_scores(board):
        for move in board.legal_moves:
            if not board.is_capture(move) and board._game.see_at_least(move._code, 0):
                board.push(move)
                if not board.is_check():
                    yield move, board._game.evaluate(network)
                board.pop()

    samples, (game,) = Samples(Board(variant)._game, 0), quick_games(variant, games=1)
    samples.add_games(game.pack())
    index = compared = 0
    for board, move, score in replay(variant, game):
        if abs(score) <= MAX_EVALUATION and not board.is_check() and not board.is_capture(move):
            batch, scores = comparisons(variant, samples, [index], 7), dict(calm_scores(board))
            index += 1
            assert bool(batch) == (move in scores and len(scores) > RIVALS and abs(score) <= 2000)
            if batch:
                played, *rivals = batch.engine_scores(network)
                assert played == scores.pop(move) and len(rivals) == RIVALS
                assert Counter(rivals) <= Counter(scores.values())
                compared += 1
    assert compared > 10
    with pytest.raises(ValueError, match="no such sample"):
        comparisons(variant, samples, [len(samples)], 7)


def test_the_result_is_that_of_the_side_that_proved_a_win():
    proven = [game for game in quick_games("shogi", games=12) if game.ending in ("proof", "mate", "lead")]
    assert {game.half_points for game in proven} == {0, 2}
    for game in proven:
        first_moved_last = len(game.moves) % 2 == 1
        assert game.half_points == 2 * (first_moved_last == (game.scores[-1] > 0))


@pytest.mark.parametrize("variant", network_variants())
def test_every_second_opening_is_sensible_and_most_decided_games_end_early(variant):
    games = play_batch(Order(variant, 250, 1, 0, 48), shipped_network(variant), SearchControl())
    at_random, sensible = (median(abs(game.scores[:15][-1]) for game in games[first::2]) for first in (0, 1))
    assert sensible < min(at_random, 250)
    assert len({game.moves[:10] for game in games}) == len(games)
    assert all(game.scores.count(NO_SCORE) == 10 for game in games[1::2])
    stopped = [game for game in games if game.ending == "lead"]
    assert len(games) / 3 < len(stopped) < len(games) - 4
    for game in stopped:
        first_players = [score * (-1) ** ply for ply, score in enumerate(game.scores)][-4:]
        assert all(score * (game.half_points - 1) >= 3000 for score in first_players)


def test_an_outlook_leans_toward_what_came_later():
    board, moves = Board("shogi"), []
    for text in ("7g7f", "3c3d", "2g2f"):
        moves.append(short_move(board.parse_move(text)._code))
        board.push(text)
    samples = Samples(Board("shogi")._game, 0.5)
    samples.add_games(PlayedGame(tuple(moves), (0, 0, 0), 2, "proof").pack())
    # The mover's chances are 9/16, 3/8 and 3/4, and a score is 1200 times the logarithm of the odds.
    assert labels(samples)[1] == pytest.approx([302, -613, 1318], abs=2)


def test_the_core_refuses_games_that_it_cannot_trust():
    packed = quick_games("bario", games=1)[0].pack()
    dice = random.Random(1)
    illegal = [struct.pack("<HBBHh", 1, 0, 0, short, 0) for short in (0, 65_535, *dice.sample(range(65_536), 50))]
    for bad in (packed[:3], packed[:-1], packed[:2] + b"\3" + packed[3:], *illegal):
        with pytest.raises(ValueError, match=r"cut short|illegal move"):
            Samples(Board("bario")._game, 0.5).add_games(bad)


@pytest.mark.parametrize("variant", network_variants())
def test_the_search_sees_most_mates_in_one_without_playing_them(variant, monkeypatch):
    """At depth 1 only the test for a mate in one can show that a quiet mate answers a move."""
    searcher, seen, mates = Searcher(1), 0, 0
    searcher.declarations = False
    monkeypatch.setattr("henka.engine.training.self_play.PLAYED_OUT_SHARE", 1)
    for game in quick_games(variant, games=12):
        *_, (board, _, _) = replay(variant, game)
        for _ in range(4):
            board.pop()
            for move in board.legal_moves[:15]:
                found = searcher.search(board, Limits(depth=1, moves=(move,)))
                board.push(move)
                is_mate = any(has_no_answer(board, reply) for reply in board.legal_moves)
                board.pop()
                assert_playable(board, found.pv)
                assert is_mate or found.score.mate != -2
                mates += is_mate
                seen += found.score.mate == -2
    assert seen > 2 / 3 * mates > 10


def test_the_search_sees_a_blank_mate_as_a_knight_while_it_guards_a_flight():
    board = Board("bario", "u6lk/p6n1/9/9/9/9/9/9/UU2K4 w U 1 2SN")
    found = Searcher(1).search(board, Limits(depth=1, moves=(board.parse_move("9b9c"),)))
    assert [str(move) for move in found.pv] == ["9b9c", "U*2c"]
    assert found.score.mate == -2


def has_no_answer(board, move):
    board.push(move)
    is_mate = not board._game.has_moves()
    board.pop()
    return is_mate


@pytest.fixture
def game_file(tmp_path):
    batches = [Batch.of(number, quick_games("shogi", number, games=1), 0.5) for number in range(2)]
    path = tmp_path / "games.bin"
    path.write_bytes(header(DatagenConfig("shogi", 100, 1, "handwritten")) + b"".join(map(batch_block, batches)))
    return path, batches


def test_a_file_cut_in_its_last_batch_keeps_the_others(game_file):
    path, batches = game_file
    whole = path.read_bytes()
    assert list(GameReader(path).batches()) == batches
    for missing in range(1, len(batch_block(batches[1])) + 1, 7):
        path.write_bytes(whole[:-missing])
        assert list(GameReader(path).batches()) == batches[:1]


@pytest.mark.parametrize("written", [0, 5, 12, 100])
@pytest.mark.parametrize("beyond", [0, 4096])
def test_a_last_batch_that_a_power_cut_left_as_zeros_is_passed_over(game_file, written, beyond):
    path, batches = game_file
    whole, lost = path.read_bytes(), len(batch_block(batches[1])) - written
    path.write_bytes(whole[:-lost] + bytes(lost + beyond))
    reader = GameReader(path)
    assert list(reader.batches()) == batches[:1]
    assert reader.intact_bytes == len(whole) - lost - written
    path.write_bytes(whole[:-lost] + bytes(lost + beyond) + batch_block(batches[0]))
    with pytest.raises(GameFileError, match="damaged in the block"):
        list(GameReader(path).batches())


def test_any_changed_byte_is_noticed(game_file):
    path, _ = game_file
    whole = path.read_bytes()
    for place in range(len(whole)):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :])
        with pytest.raises(GameFileError, match=r"games\.bin"):
            list(GameReader(path).batches())


def test_a_stored_file_of_format_1_opens():
    reader = GameReader(DATA / "release-0.1.0" / "games-format-1.bin")
    (batch,) = reader.batches()
    (game,) = unpack_games(batch.packed)
    moves = [move.usi() for _, move, _ in replay("bario", game)]
    assert (reader.config, game.scores[0]) == (DatagenConfig("bario", 100, 1, "handwritten"), NO_SCORE)
    assert " ".join(moves) == (DATA / "release-0.1.0" / "games-format-1.txt").read_text().strip()
