import functools
import importlib
import json

import psutil
import pytest

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.common.journal import replace_file
from henka.adapters.train.config import TrainingConfig
from henka.adapters.train.dataset import TD_LAMBDA, Dataset
from henka.engine import Board
from henka.engine.games.shogi.core.constants import DESTINATION_CONTEXT, DESTINATION_LINES
from henka.engine.network import Extras, Source, load_network, pack_network, shipped_network, unpack_network
from henka.engine.training import Minibatch, empty_samples
from henka.engine.training.game_file import GameReader
from tests.adapters.support import line_count, wait_until
from tests.adapters.train.support import QUICK, run, start
from tests.networks import random_network, random_numbers

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module", autouse=True)
def torch():
    return pytest.importorskip("torch", reason="the `train` extra is not installed")


@pytest.fixture
def fitting():
    return importlib.import_module("henka.adapters.train.fitting")


@pytest.fixture
def fit(fitting):
    return lambda games, out, *how: fitting.fit(games, out, *how, functools.partial(replace_file, out))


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


def test_the_groups_learn_what_their_rows_do(torch, model, games):
    network = model.Model(64, None)
    loss = network(Dataset([games]).held_out).square().mean()
    own, shared = torch.autograd.grad(loss, [network.own, network.shared])
    assert (shared - network.groups_of_rows.to_dense().t() @ own).norm() < 1e-4 * shared.norm()


@pytest.mark.parametrize("width", [128, 192])
def test_preconditioning_keeps_the_parent_and_calms_a_step(torch, model, games, width):
    shipped, batch = shipped_network("shogi"), Dataset([games]).held_out
    rows, outputs, tempos = model.Quantised.of(shipped.width, shipped.numbers())
    parent = model.Quantised(rows[:, :128], outputs[:, :, :128], tempos)  # with room to grow
    shakes = []
    for is_preconditioned in (False, True):
        torch.manual_seed(1)
        network = model.Model(width, parent)
        if is_preconditioned:
            network.precondition(batch)
        assert torch.allclose(network.rows()[:, :128], network.inherited[:, :128], atol=1e-4)
        before = network(batch)
        before.mean().backward()
        torch.optim.Adam([network.own, network.shared], lr=1e-4).step()
        shakes.append((network(batch) - before).abs().mean())
    assert 0 < shakes[1] < shakes[0] / 3


@pytest.mark.parametrize("shard_samples", [5000, 1_000_000])
def test_training_resumes_to_the_same_network(fitting, fit, games, tmp_path, monkeypatch, shard_samples):
    monkeypatch.setattr("henka.adapters.train.dataset.SHARD_SAMPLES", shard_samples)
    config = TrainingConfig(epochs=2)
    fit([games], tmp_path / "straight.nnue", config, None)
    save = fitting._Trainer._save

    def save_and_die(trainer, step):
        if step == 3:
            save(trainer, step)
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fitting, "CHECKPOINT_SECONDS", 0)
        patch.setattr(fitting._Trainer, "_save", save_and_die)
        fit([games], tmp_path / "resumed.nnue", config, None)
    with pytest.raises(UsageError, match="comes from other games or settings"):
        fit([games], tmp_path / "resumed.nnue", config._replace(seed=1), None)
    fit([games], tmp_path / "resumed.nnue", config, None)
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
    packed, _ = fitting.checked_file(child, "shogi", Dataset([games]).held_out, parent.extras)
    rewritten = unpack_network(packed, "the child")
    assert (rewritten.numbers(), rewritten.extras) == (parent.numbers(), parent.extras)


def test_a_network_keeps_its_parents_scale_whatever_that_of_the_games(fit, games, tmp_path):
    """These games have the hand-written evaluation's scores, which are much smaller."""
    parent = shipped_network("shogi")
    fit([games], tmp_path / "new.nnue", TrainingConfig(epochs=4), parent)
    child, batch = load_network(tmp_path / "new.nnue"), Dataset([games]).held_out
    before, after = (sum(map(abs, batch.engine_scores(each.weights))) for each in (parent, child))
    assert 0.9 < after / before < 1.1


def test_the_volatility_that_is_fitted_is_the_one_that_the_engine_finds(fitting, model, games):
    network, samples = unpack_network(random_network("shogi"), ""), Dataset([games]).shard(0)
    batch, weights = Minibatch(samples, list(range(len(samples)))), model.Quantised.of(64, network.numbers())
    scores, unit = weights.scores(batch), weights.hidden(batch)[1][:, 1].flatten(1)
    unit = unit[:, unit.float().std(0).argmax()].float()
    steps = 10 + scores.abs().clamp(max=3000) / 200 + 3 * (unit - unit.mean()) / unit.std()
    searched = scores + 40 * 2 ** (steps / 6)
    extras = Extras(volatility=fitting.fit_volatility(weights, batch, searched))
    fitted = unpack_network(pack_network("shogi", 64, network.numbers(), extras), "")

    def error(each):
        return (steps.new_tensor(batch.engine_volatilities(each.weights)) - steps.clamp(0, 31)).abs().mean()

    assert error(fitted) < 0.6 < 2 < error(network)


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
        fitting.checked_file(model.Model(64, None), "shogi", batch, Extras())


def test_what_cannot_be_trained_is_named(fit, games, tmp_path):
    with pytest.raises(UsageError, match="is a network for bario, and the games are shogi"):
        fit([games], tmp_path / "new.nnue", TrainingConfig(), shipped_network("bario"))
    (tmp_path / "mine.nnue").write_text("mine")
    assert "replace it with --force" in run("fit", games, "--out", tmp_path / "mine.nnue", status=2)[1]
    assert "is one of the files to read" in run("fit", games, "--out", games, "--force", status=2)[1]


def test_a_position_counts_once_however_often_it_is_learned_from(fit, games, tmp_path):
    more = tmp_path / "more.bin"
    run("selfplay", *QUICK, "--seed", 9, "--positions", 10_000, "--out", more)
    first, second = (sum(batch.positions for batch in GameReader(path).batches()) for path in (games, more))
    fit([games], tmp_path / "parent.nnue", TrainingConfig(epochs=2), None)
    parent = load_network(tmp_path / "parent.nnue")
    assert 0.8 * first < parent.positions() < 0.96 * first  # some are held out
    fit([games, games, more], tmp_path / "child.nnue", TrainingConfig(), parent)
    child = load_network(tmp_path / "child.nnue")
    assert first < child.positions() < first + second
    assert (child.extras.sources[0].positions, child.last_seed()) == (first, 9)
    run("selfplay", *QUICK, "--eval", tmp_path / "child.nnue", "--positions", 1, "--out", tmp_path / "next.bin")
    assert GameReader(tmp_path / "next.bin").config.seed == 10


def test_a_refitted_policy_predicts_better_and_is_no_surer_of_itself(torch, games, monkeypatch):
    policy = importlib.import_module("henka.adapters.train.policy")
    parent, played = shipped_network("shogi").extras.policy, list(Dataset([games]).newest_games())
    # Its parent has forgotten what one of the fifteen features is worth, which a few games teach again.
    weights = torch.frombuffer(bytearray(parent), dtype=torch.int8).view(64, -1)
    weights[:, DESTINATION_CONTEXT:DESTINATION_LINES] = 0
    monkeypatch.setattr(policy, "LEARNING_RATE", 0.02)
    refit = policy.refit_policy("shogi", iter(played), weights.numpy().tobytes())
    assert refit.loss < refit.parents_loss - 0.02
    batch = policy._Batch.of(list(policy.choices_in("shogi", played[:100])))
    after = torch.frombuffer(bytearray(refit.policy), dtype=torch.int8)
    assert batch.entropy(batch.logits(after / 16)) == pytest.approx(
        batch.entropy(batch.logits(weights.flatten() / 16)), abs=0.05
    )


def test_the_whole_loop_resumes_after_a_kill_in_its_match(tmp_path):
    words = [*QUICK, "--positions", 5000, "--epochs", 1, "--games", 4, "--match-nodes", 3000, "--out", tmp_path]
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
    assert "The leader has learned from 0 positions" in out
    new, old = (
        engine["limit"] for engine in json.loads((first / "match" / "match.json").read_text())["settings"]["engines"]
    )
    assert old["nodes"] == 3000 != new["nodes"] and not old["base"]
    assert "holds another run (its seed is 0, not 3)" in run(*words, "--seed", 3, status=2)[1]


def test_an_endless_run_plays_from_its_own_copy_in_bounded_room(tmp_path):
    (tmp_path / "first.nnue").write_bytes(
        pack_network("shogi", 64, random_numbers(), Extras(sources=[Source(40, 30, 0, 777)]))
    )
    folder = tmp_path / "run"
    words = ["--variant", "shogi", "--eval", tmp_path / "first.nnue", "--nodes", 30, "--positions", 4000, "--games", 2]
    with start(*words, "--match-nodes", 50, "--forever", "--window", 1, "--keep", 1, "--out", folder) as process:
        try:
            assert "Generation 1: self-play. The leader has learned from 777 positions" in process.stderr.readline()
            wait_until((folder / "generation-3" / "games.bin").exists)
            cores = [each.path for each in psutil.Process(process.pid).memory_maps() if "/engine/core/" in each.path]
        finally:
            process.terminate()
        out, _ = process.communicate()
    assert (process.returncode, out[:14]) == (143, "Generation 1: ")
    assert any(path.startswith(str(folder / "builds")) for path in cores)
    assert GameReader(folder / "generation-3" / "games.bin").config.seed == 43
    assert not {"games.bin", "match"} & {path.name for path in (folder / "generation-1").iterdir()}
