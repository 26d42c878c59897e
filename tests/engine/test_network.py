import json
import os
import re
import struct
import zlib
from itertools import islice
from operator import truediv
from pathlib import Path
from statistics import median

import pytest

from henka.engine import Board, InvalidNetworkError, Limits, Score, Searcher
from henka.engine.facade import Engine
from henka.engine.games.shogi.core.constants import (
    CHECK_FEATURES,
    FEATURES,
    FORK_FEATURES,
    LOOSE_FEATURES,
    POLICY_FEATURES,
    SIEGE_FEATURES,
)
from henka.engine.network import (
    Extras,
    Source,
    load_network,
    network_variants,
    pack_network,
    policy_for,
    shipped_network,
    shipped_path,
    unpack_network,
)
from henka.engine.variant import get_variant
from tests.cases import DATA, known_positions, random_game, varied_boards
from tests.driver import posix_only
from tests.networks import random_network, random_numbers, released_network, with_content

SHOGI = get_variant("shogi")


def weights(variant, **how):
    return unpack_network(random_network(variant, **how), "a test's network").weights


def test_a_king_that_comes_back_finds_its_cached_accumulator_brought_up_to_date():
    network = weights("shogi")
    board = Board("shogi", "4k4/9/p7p/9/9/9/P7P/1r5R1/4K4 b G2s 1")
    for plies, move in enumerate(["2h8h", "5a4a", "5i4i", "S*9h", "8h9h", "S*1h", "G*5e", "1h1i+", "4i5i", "4a5a"], 1):
        board.push(board.parse_move(move))
        assert board._game.evaluate(network, plies) == board._game.evaluate(network), move


@pytest.mark.parametrize("variant", network_variants())
@pytest.mark.parametrize(("width", "largest"), [(64, 60), (192, 32_767)])
def test_updated_accumulators_equal_fresh_ones(variant, width, largest):
    network = weights(variant, width=width, largest=largest)
    games = [random_game(variant, seed, 250) for seed in range(6)]
    games += [random_game(variant, seed, 20, start) for seed, start in enumerate(known_positions(variant))]
    resets, scores = 0, set()
    for board in (board for game in games for board in game):
        fresh = board._game.evaluate(network)
        for plies in (1, 2, 9):
            assert board._game.evaluate(network, min(plies, len(board.move_stack))) == fresh, board.sfen()
        scores.add(fresh)
        move = board.pop()
        resets += board.causes_reset(move)
        board.push(move)
    assert len(scores) > 100
    assert resets > 20 or variant == "shogi"


@pytest.mark.parametrize("variant", network_variants())
def test_a_network_favours_neither_colour(variant):
    network = weights(variant)
    for board in random_game(variant, 5):
        squares, side, hands, number, *piles = board.sfen().swapcase().split()
        turned = "".join(reversed(re.findall(r"\+?.", squares)))
        rotated = Board(variant, " ".join([turned, "w" if side == "B" else "b", hands, number, *piles]))
        assert rotated._game.evaluate(network) == board._game.evaluate(network)


@pytest.mark.parametrize(
    ("position", "other"),
    [
        ("4k3u/9/9/9/9/9/9/9/U3K4 b - 1 Gs", "4k3u/9/9/9/9/9/9/9/U3K4 b - 1 2Gs"),
        ("4k3u/9/9/9/9/9/9/9/U3K4 b - 1 Gs", "4k3u/9/9/9/9/9/9/9/U3K4 b U 1 Gs"),
        ("4k3u/9/9/9/9/9/9/9/U3K4 b U 1 Gs", "4k3u/9/9/9/9/9/9/9/U3K4 b u 1 Gs"),
        ("4k3u/9/9/9/9/9/9/9/U3K4 b - 1 Gs", "4k3u/9/9/9/9/9/9/9/U3K4 b - 1 G2s"),
    ],
)
def test_a_network_sees_piles_and_hands(position, other):
    network = weights("bario", largest=200)
    assert Board("bario", position)._game.evaluate(network) != Board("bario", other)._game.evaluate(network)


@pytest.mark.parametrize("variant", network_variants())
def test_a_shipped_network_is_small_and_knows_a_won_game(variant):
    assert os.path.getsize(shipped_path(variant)) < 5_000_000
    network = load_network(shipped_path(variant))
    assert network.variant == variant
    squares, side, _, *rest = Board(variant).sfen().split()
    robbed = Board(variant, " ".join([squares.replace("ppppppppp", "9"), side, "9P", *rest]))
    assert abs(Board(variant)._game.evaluate(network.weights)) < 300
    assert robbed._game.evaluate(network.weights) > 600


@pytest.mark.parametrize(("hands", "bucket"), [("P", 0), ("Pn", 1), ("RPb2g", 4), ("2R2BP4g4s", 7)])
def test_the_score_follows_the_documented_formula(hands, bucket):
    numbers = [0] * (13_449 * 64 + 8 * 129)
    first_own_pawn_in_hand = 1 + 2592 + 7072
    numbers[1:3] = 512, 2000
    numbers[64 * first_own_pawn_in_hand : 64 * first_own_pawn_in_hand + 2] = 70, -256
    outputs = 13_449 * 64 + bucket * 128 + 1
    numbers[outputs : outputs + 2], numbers[outputs + 64 : outputs + 66] = (160, 10), (-400, 3)
    numbers[bucket - 8] = 25
    packed = pack_network("shogi", 64, struct.pack(f"<{len(numbers)}h", *numbers))
    score = Board("shogi", f"4k4/9/9/9/9/9/9/9/4K4 b {hands} 1")._game.evaluate(
        unpack_network(packed, "sparse").weights
    )
    assert score == (160 * 256 + 10 * 4096 - 400 * 1024 + 3 * 4096) // 4096 + 70 + 25


@pytest.mark.parametrize("variant", network_variants())
def test_a_stored_network_of_format_1_keeps_its_meaning(variant):
    """Users' networks depend on every input's number. If this fails, the change needs a new format."""
    checksum, *scores = json.loads((DATA / "release-0.1.0" / "network-format-1.json").read_text())[variant]
    network = unpack_network(released_network(variant, 1), "a stored network")
    assert network.checksum == checksum
    assert [[sfen, Board(variant, sfen)._game.evaluate(network.weights)] for sfen, _ in scores] == scores


@pytest.mark.parametrize("variant", network_variants())
def test_a_stored_network_of_format_2_keeps_its_meaning(variant):
    checksum, *scores = json.loads((DATA / "network-format-2.json").read_text())[variant]
    network = unpack_network(released_network(variant, 2), "a stored network")
    assert network.checksum == checksum
    assert [[sfen, Board(variant, sfen)._game.evaluate(network.weights)] for sfen, _ in scores] == scores


def test_a_network_brings_its_policy_and_what_it_has_learned_from():
    sources = Source(7, 250, 0, 1000), Source(10**15, 250, 2**32 - 1, 2**33)
    extras = Extras(900, bytes([2]) * 258, bytes([1]) * POLICY_FEATURES, sources)
    network = unpack_network(pack_network("shogi", 64, random_numbers(), extras), "")
    assert (policy_for("shogi", network), network.extras, network.numbers()) == (
        extras.policy,
        extras,
        random_numbers(),
    )
    assert (network.positions(), network.last_seed()) == (2**33 + 1000, 10**15)
    older = unpack_network(released_network("shogi", 2), "")
    assert (policy_for("shogi", older), older.positions()) == (shipped_network("shogi").extras.policy, 0)


def test_a_search_orders_its_moves_by_the_policy_of_its_network(tmp_path):
    shipped, nodes = shipped_network("shogi"), []
    for policy in (shipped.extras.policy, b"", bytes(POLICY_FEATURES)):
        extras = shipped.extras._replace(policy=policy)
        (tmp_path / "new.nnue").write_bytes(pack_network("shogi", shipped.width, shipped.numbers(), extras))
        searcher = Searcher()
        searcher.load_network(tmp_path / "new.nnue")
        nodes.append(searcher.search(Board("shogi"), Limits(depth=6)).nodes)
    assert nodes[0] == nodes[1] != nodes[2]


def searcher_with(folder, **extras):
    shipped, searcher = shipped_network("shogi"), Engine()
    packed = pack_network("shogi", shipped.width, shipped.numbers(), shipped.extras._replace(**extras))
    (folder / "changed.nnue").write_bytes(packed)
    searcher.load_network(folder / "changed.nnue")
    return searcher


def test_a_search_prunes_less_the_more_volatile_its_network_finds_the_positions(tmp_path):
    """One tree's size is a matter of luck, so this takes the middle of many."""
    boards = [board.copy() for board in islice(varied_boards("shogi"), 100) if not board.outcome()]

    def nodes(steps):
        volatility = bytes(4 * shipped_network("shogi").width) + struct.pack("<h", 64 * steps)
        searcher = searcher_with(tmp_path, volatility=volatility)
        return [searcher.search(board, Limits(depth=6)).nodes for board in boards]

    assert median(map(truediv, nodes(500), nodes(-500))) > 1.2


def test_a_lead_changes_the_scores_that_are_reported_and_nothing_else(tmp_path):
    board = Board("shogi", SHOGI.handicaps["2-piece"])
    raw, halved = (searcher_with(tmp_path, lead=lead) for lead in (0, 1200))
    one, other = (searcher.search(board, Limits(depth=6)) for searcher in (raw, halved))
    assert (one.pv, one.nodes) == (other.pv, other.nodes)
    assert other.score.cp == round(one.score.cp / 2) < -300
    assert halved.evaluate(board) == round(raw.evaluate(board) / 2)
    assert halved.search(Board("shogi", "4k4/9/4P4/9/9/9/9/9/4K4 b G 1"), Limits(depth=2)).score == Score(mate=1)
    assert halved.wins_draws_losses("shogi", Score(cp=600)) == raw.wins_draws_losses("shogi", Score(cp=1020))
    wins, draws, _ = halved.wins_draws_losses("shogi", Score(cp=600))
    assert wins + draws / 2 == pytest.approx(731, abs=1)


def has_feature(position, feature):
    """Tell whether the side to move has it. The other side, which is not to move, must lack it."""
    numbers = bytearray(2 * (FEATURES * 64 + 8 * 129))
    numbers[2 * 64 * feature] = 1
    return Board("shogi", position)._game.evaluate(unpack_network(pack_network("shogi", 64, numbers), "").weights) == 1


@pytest.mark.parametrize(
    ("position", "feature"),
    [
        # A knight dropped on 5e forks the golds.
        ("k8/9/9/9/9/9/3G1G3/9/8K b n 1", FORK_FEATURES + 256 + 8),
        # A pawn dropped on 5f attacks the gold, which takes it. With a lance behind, the pawn is safe.
        ("k8/9/9/9/9/9/4G4/9/8K b p 1", FORK_FEATURES + 256 + 1),
        ("k3l4/9/9/9/9/9/4G4/9/8K b p 1", FORK_FEATURES + 256 + 3),
        # A bishop dropped on 5e gives check and attacks the rook.
        ("1k7/9/9/9/9/9/6R2/9/K8 b b 1", FORK_FEATURES + 256 + 64),
        ("1k7/9/9/9/9/9/6R2/9/K8 b b 1", CHECK_FEATURES + 256 + 32),
        # A gold dropped beside the king needs support.
        ("k8/9/9/9/9/9/9/9/4K4 b g 1", CHECK_FEATURES + 256),
        ("k8/9/9/9/9/9/4p4/9/4K4 b g 1", CHECK_FEATURES + 256 + 128),
        # Two silvers attack the square before the king twice.
        ("k8/9/9/9/9/9/3s1s3/9/4K4 b - 1", SIEGE_FEATURES + 8),
        ("k8/9/9/9/9/9/9/4S4/8K b - 1", LOOSE_FEATURES + 4),
    ],
)
def test_a_network_sees_tactics(position, feature):
    assert has_feature(position, feature)


def test_a_piece_that_both_steps_and_slides_to_a_square_attacks_it_once():
    assert not has_feature("k8/9/9/9/9/9/3+b5/9/4K4 b - 1", SIEGE_FEATURES + 8)
    assert has_feature("k8/9/9/9/9/9/3+b1s3/9/4K4 b - 1", SIEGE_FEATURES + 8)


GOOD = random_network("shogi")
MISFIT = "its size does not fit its width"
BAD_FILES = {
    "empty": (b"", "is not a Henka network"),
    "text": (b"hello\r\n" * 100, "is not a Henka network"),
    "cut": (GOOD[:-1], "is damaged: its checksum"),
    "cut in the header": (GOOD[:20], "is damaged: its checksum"),
    "longer": (GOOD + b"\n", "is damaged: its checksum"),
    "flipped": (GOOD[:5000] + bytes([GOOD[5000] ^ 1]) + GOOD[5001:], "is damaged: its checksum"),
    "newer": (
        GOOD[:8] + struct.pack("<I", 5) + GOOD[12:],
        "format 5, and this Henka reads formats 1, 2, 4",
    ),
    "other game": (pack_network("chess", 64, random_numbers()), "is a network for an unknown game"),
    "wider": (pack_network("shogi", 128, random_numbers()), MISFIT),
    "vast": (pack_network("shogi", 2**32 - 64, b""), MISFIT),
    "format 2 marked as 1": (with_content(released_network("shogi", 2)[16:], 1), MISFIT),
    "unreleased": (with_content(GOOD[16:], 3), "has network format 3"),
    "format 4 marked as 2": (with_content(GOOD[16:], 2), MISFIT),
    "not deflated": (with_content(GOOD[16:48] + random_numbers(), 4), MISFIT),
    "stream cut": (with_content(GOOD[16:-1], 4), MISFIT),
    "stream too long": (with_content(GOOD[16:] + b"0", 4), MISFIT),
    "inflates without end": (with_content(GOOD[16:48] + zlib.compress(bytes(20_000_000)), 4), MISFIT),
    "short policy": (pack_network("shogi", 64, random_numbers(), Extras(policy=bytes(100))), MISFIT),
    "short volatility": (pack_network("shogi", 64, random_numbers(), Extras(0, bytes(256))), MISFIT),
    "too much volatility": (with_content(GOOD[16:36] + bytes([255] * 4) + GOOD[40:], 4), MISFIT),
    "too many sources": (with_content(GOOD[16:44] + bytes([255] * 4) + GOOD[48:], 4), MISFIT),
    "no extras": (with_content(GOOD[16:32], 4), MISFIT),
    "no shape": (with_content(b"shogi", 1), "is damaged"),
}


@pytest.mark.parametrize("fault", BAD_FILES)
def test_a_bad_file_is_refused_by_name(fault, tmp_path):
    content, message = BAD_FILES[fault]
    (tmp_path / "bad.nnue").write_bytes(content)
    with pytest.raises(InvalidNetworkError, match=rf"bad\.nnue .*{message}"):
        Searcher().load_network(tmp_path / "bad.nnue")


@posix_only
def test_what_is_no_file_is_refused_without_hanging(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path in (tmp_path / "pipe", tmp_path / "absent", tmp_path, Path("/dev/zero")):
        with pytest.raises(InvalidNetworkError, match=path.name):
            load_network(path)


def test_a_change_of_evaluation_leaves_no_trace_of_the_old(tmp_path):
    def answer(searcher):
        return searcher.search(Board("shogi"), Limits(depth=5))._replace(time=0)

    (tmp_path / "other.nnue").write_bytes(GOOD)
    searcher = Searcher()
    shipped = answer(searcher)
    assert searcher.load_network(tmp_path / "other.nnue") == "shogi"
    other = answer(searcher)
    searcher.use_network = False
    by_hand = answer(searcher)
    assert len({shipped, other, by_hand}) == 3
    searcher.use_network = True
    with pytest.raises(InvalidNetworkError):
        searcher.load_network(tmp_path / "absent")
    assert answer(searcher) == other
    assert searcher.load_network(None) is None
    assert answer(searcher) == shipped
