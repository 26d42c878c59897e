import importlib
import json

import pytest

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.train.config import TrainingConfig
from henka.adapters.train.dataset import TD_LAMBDA, Dataset
from henka.engine import Board
from henka.engine.network import load_network, shipped_network, unpack_network
from henka.engine.training import Minibatch, empty_samples
from henka.engine.training.game_file import GameReader
from tests.adapters.support import line_count, wait_until
from tests.adapters.train.support import QUICK, run, start
from tests.networks import random_network

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module", autouse=True)
def torch():
    return pytest.importorskip("torch", reason="the `train` extra is not installed")


@pytest.fixture
def fitting():
    return importlib.import_module("henka.adapters.train.fitting")


@pytest.fixture
def model():
    return importlib.import_module("henka.adapters.train.model")


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    out = tmp_path_factory.mktemp("fitting") / "games.bin"
    run("selfplay", *QUICK, "--positions", 30_000, "--out", out)
    return out


def test_a_network_learns_what_a_rook_is_worth(games, tmp_path):
    out, _ = run("fit", games, "--epochs", 12, "--out", tmp_path / "new.nnue")
    assert "The engine scores each as the trainer's integers do" in out
    weights = load_network(tmp_path / "new.nnue").weights
    robbed = "lnsgkgsnl/7b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL {} R 1"
    ahead, behind = (Board("shogi", robbed.format(side))._game.evaluate(weights) for side in "bw")
    assert ahead > 200 and behind < -200


def labels_of(torch, model, batch):
    labels = torch.zeros(len(batch), 3)
    batch.write_labels(model.buffer_of(labels))
    return labels.tolist()


def test_shards_hold_each_sample_once_and_none_that_is_held_out(torch, model, games, monkeypatch):
    def learned(dataset):
        shards = [Minibatch(dataset.shard(shard), list(range(size))) for shard, size in enumerate(dataset.shard_sizes)]
        return sorted(label for shard in shards for label in labels_of(torch, model, shard))

    samples = empty_samples("shogi", TD_LAMBDA)
    for batch in GameReader(games).batches():
        samples.add_games(batch.packed)
    labels = labels_of(torch, model, Minibatch(samples, list(range(len(samples)))))
    monkeypatch.setattr("henka.adapters.train.dataset.SHARD_SAMPLES", 5000)
    dataset = Dataset([games])
    assert len(dataset.shard_sizes) >= 3
    assert learned(dataset) == sorted(labels[: dataset.training_count])
    assert labels_of(torch, model, dataset.held_out) == labels[dataset.training_count :]


def test_the_first_layer_for_a_gpu_agrees_with_the_cores(torch, model, games, monkeypatch):
    batch, network = Dataset([games]).held_out, model.Model(64, None)

    def scores_and_gradients():
        scores = network(batch)
        return scores, *torch.autograd.grad(scores.square().mean(), [network.own, network.shared])

    expected = scores_and_gradients()
    monkeypatch.setattr(network, "_sums", network.sums_on_any_device)
    for found, wanted in zip(scores_and_gradients(), expected, strict=True):
        assert (found - wanted).norm() < 1e-4 * wanted.norm()


@pytest.mark.parametrize("shard_samples", [5000, 1_000_000])
def test_training_resumes_to_the_same_network(fitting, games, tmp_path, monkeypatch, shard_samples):
    monkeypatch.setattr("henka.adapters.train.dataset.SHARD_SAMPLES", shard_samples)
    config = TrainingConfig(epochs=2)
    fitting.fit([games], tmp_path / "straight.nnue", config, None)
    save = fitting._Trainer._save

    def save_and_die(trainer, step):
        if step == 3:
            save(trainer, step)
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fitting, "CHECKPOINT_SECONDS", 0)
        patch.setattr(fitting._Trainer, "_save", save_and_die)
        fitting.fit([games], tmp_path / "resumed.nnue", config, None)
    with pytest.raises(UsageError, match="comes from other games or settings"):
        fitting.fit([games], tmp_path / "resumed.nnue", config._replace(seed=1), None)
    fitting.fit([games], tmp_path / "resumed.nnue", config, None)
    assert (tmp_path / "resumed.nnue").read_bytes() == (tmp_path / "straight.nnue").read_bytes()
    assert not list(tmp_path.glob("*.checkpoint"))


def test_the_first_layer_has_the_gradient_of_a_plain_sum(torch, model, games):
    batch, network = Dataset([games]).held_out, model.Model(64, None)
    network(batch).mean().backward()
    for weights in (network.own, network.shared):
        direction = weights.grad / weights.grad.norm()
        with torch.no_grad():
            weights += 1e-3 * direction
            above = network(batch).mean()
            weights -= 2e-3 * direction
            slope = (above - network(batch).mean()) / 2e-3
            weights += 1e-3 * direction
        assert float(slope) == pytest.approx(float(weights.grad.norm()), rel=0.02)


def test_a_network_begins_as_its_parent(fitting, model, games):
    parent = shipped_network("shogi")
    child = model.Model(parent.width, model.Quantised.of(parent.width, parent.numbers()))
    assert fitting.checked_file(child, "shogi", Dataset([games]).held_out)[0] == parent.packed


def test_a_network_keeps_its_parents_scale_whatever_that_of_the_games(fitting, games, tmp_path):
    """These games have the hand-written evaluation's scores, which are much smaller."""
    parent = shipped_network("shogi")
    fitting.fit([games], tmp_path / "new.nnue", TrainingConfig(epochs=4), parent)
    child, batch = load_network(tmp_path / "new.nnue"), Dataset([games]).held_out
    before, after = (sum(map(abs, batch.engine_scores(each.weights))) for each in (parent, child))
    assert 0.9 < after / before < 1.1


def test_a_joined_network_blends_its_two(fitting, model, games):
    join = importlib.import_module("tools.join_networks").join
    batch, one = Dataset([games]).held_out, unpack_network(random_network("shogi"), "one")
    other = unpack_network(random_network("bario", largest=80, largest_output=200), "other")
    joined = unpack_network(join(one, other), "joined")

    def hidden_part(network):
        weights = model.Quantised.of(network.width, network.numbers())
        return weights.scores(batch) - weights._replace(outputs=0 * weights.outputs).scores(batch)

    assert (joined.variant, joined.width) == ("shogi", 128)
    blend = 0.75 * hidden_part(one) + 0.25 * hidden_part(other)
    assert (hidden_part(joined) - blend).abs().mean() < 0.05 * blend.abs().mean()


def test_the_check_notices_an_engine_that_disagrees(fitting, model, games, monkeypatch):
    batch, parent = Dataset([games]).held_out, shipped_network("shogi")
    monkeypatch.setattr(fitting, "unpack_network", lambda *_: unpack_network(parent.packed, "another"))
    with pytest.raises(CommandError, match="the engine and the trainer disagree"):
        fitting.checked_file(model.Model(64, None), "shogi", batch)


def test_what_cannot_be_trained_is_named(fitting, games, tmp_path):
    with pytest.raises(UsageError, match="is a network for bario, and the games are shogi"):
        fitting.fit([games], tmp_path / "new.nnue", TrainingConfig(), shipped_network("bario"))
    with pytest.raises(UsageError, match="exists already"):
        fitting.fit([games], games, TrainingConfig(), None)


def test_the_whole_loop_resumes_after_a_kill_in_its_match(tmp_path):
    words = [*QUICK, "--positions", 5000, "--epochs", 1, "--games", 4, "--tc", "0.3+0.01", "--out", tmp_path]
    first = tmp_path / "generation-1"
    with start(*words, "--concurrency", 1) as process:
        wait_until(lambda: line_count(first / "match" / "games.jsonl"))
        process.kill()
    trained = (first / "network.nnue").stat().st_mtime_ns
    out, _ = run(*words, "--generations", 2)
    assert (first / "network.nnue").stat().st_mtime_ns == trained
    assert line_count(first / "match" / "games.jsonl") == 4
    # So little training cannot beat the hand-written evaluation.
    assert json.loads((first / "result.json").read_text())["leads"] is False
    assert [line.split(":")[0] for line in out.splitlines()] == [
        "Generation 1",
        "Generation 2",
        "No network has won its match yet",
    ]
    assert "holds another run (its seed is 0, not 3)" in run(*words, "--seed", 3, status=2)[1]
