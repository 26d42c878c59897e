"""A training folder of release 0.1.0 resumes.

The release wrote it with `FLAGS`, and was stopped after the first step of generation 2. To keep it small, the first
generation's losing network and its match are left out, and the checkpoint is compressed. Just before the release saved
that, all but the first eight rows of the two large tables, and of their moments, were set to zero.
"""

import lzma
import shutil

import pytest

from henka.adapters.train.config import TrainingConfig
from henka.adapters.train.dataset import Dataset
from henka.engine.network import load_network
from tests.adapters.match.support import DATA
from tests.adapters.train.support import run

pytestmark = pytest.mark.heavy

FLAGS = "--variant shogi --eval handwritten --nodes 30 --positions 2000 --epochs 3 --games 2 --tc 0.2+0.01"


@pytest.fixture
def folder(tmp_path):
    pytest.importorskip("torch", reason="the `train` extra is not installed")
    folder = shutil.copytree(DATA / "release-0.1.0" / "training", tmp_path / "training")
    packed = folder / "generation-2" / "network.nnue.checkpoint.xz"
    packed.with_suffix("").write_bytes(lzma.decompress(packed.read_bytes()))
    return folder


def test_its_checkpoint_restores_the_weights(folder):
    from henka.adapters.train.fitting import _Trainer

    dataset = Dataset(sorted(folder.glob("generation-*/games.bin")))
    trainer = _Trainer(dataset, TrainingConfig(epochs=3), None, folder / "generation-2" / "network.nnue.checkpoint")
    assert trainer._restore() == 1
    assert trainer.model.outputs[0, :2].tolist() == pytest.approx([-0.0247, -0.1153], abs=1e-4)
    assert trainer.model.shared[0, :2].tolist() == pytest.approx([-0.0168, -0.0172], abs=1e-4)
    assert not trainer.model.shared[8:].any()


def test_its_run_goes_on_from_the_checkpoint(folder):
    games = (folder / "generation-2" / "games.bin").read_bytes()
    out, errors = run(*FLAGS.split(), "--generations", 2, "--concurrency", 1, "--out", folder)
    assert out.startswith("Generation 1: +0 -2 =0: the old evaluation stays\nGeneration 2: ")
    assert "Learning from 6,012 quiet positions\nResuming after 1 steps" in errors
    assert (folder / "generation-2" / "games.bin").read_bytes() == games
    assert load_network(folder / "generation-2" / "network.nnue").variant == "shogi"
