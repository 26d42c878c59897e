"""The releases' training folders resume.

Each release wrote its folder with `FLAGS`, and was stopped after the first step of a fit: 0.1.0 in generation 2, and
361f4c3 in generation 1. To keep them small, a losing network and its match are left out, and the checkpoints are
compressed. Just before one was saved, all but the first eight rows of the two large tables, and of their moments, were
set to zero.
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

FLAGS = "--variant shogi --eval handwritten --nodes 30 --epochs 3 --games 2 --tc 0.2+0.01 --concurrency 1"


def unpacked(release, tmp_path):
    """Return a copy of the release's folder, and its unfinished generation."""
    pytest.importorskip("torch", reason="the `train` extra is not installed")
    folder = shutil.copytree(DATA / f"release-{release}" / "training", tmp_path / "training")
    (packed,) = folder.glob("*/network.nnue.checkpoint.xz")
    packed.with_suffix("").write_bytes(lzma.decompress(packed.read_bytes()))
    return folder, packed.parent


@pytest.mark.parametrize(("release", "outputs"), [("0.1.0", [-0.0247, -0.1153]), ("361f4c3", [0.0853, 0.0351])])
def test_its_checkpoint_restores_the_weights(release, outputs, tmp_path):
    folder, unfinished = unpacked(release, tmp_path)
    from henka.adapters.train.fitting import _Trainer

    dataset = Dataset(sorted(folder.glob("generation-*/games.bin")))
    trainer = _Trainer(dataset, TrainingConfig(epochs=3), None, unfinished / "network.nnue.checkpoint")
    assert trainer._restore() == 1
    assert trainer.model.outputs[0, :2].tolist() == pytest.approx(outputs, abs=1e-4)
    assert trainer.model.shared[0, :2].tolist() == pytest.approx([-0.0168, -0.0172], abs=1e-4)
    assert not trainer.model.shared[8:].any()


@pytest.mark.parametrize(
    ("release", "flags", "report", "quiet"),
    [
        (
            "0.1.0",
            "--positions 2000 --generations 2",
            "Generation 1: +0 -2 =0: the old evaluation stays\nGeneration 2: ",
            6012,
        ),
        ("361f4c3", "--positions 4000", "Generation 1: ", 4124),
    ],
)
def test_its_run_goes_on_from_the_checkpoint(release, flags, report, quiet, tmp_path):
    folder, unfinished = unpacked(release, tmp_path)
    games = (unfinished / "games.bin").read_bytes()
    out, errors = run(*FLAGS.split(), *flags.split(), "--out", folder)
    assert out.startswith(report)
    assert f"Learning from {quiet:,} quiet positions\nResuming after 1 steps" in errors
    assert (unfinished / "games.bin").read_bytes() == games
    assert load_network(unfinished / "network.nnue").variant == "shogi"
