import json

import pytest

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.train import generations
from henka.adapters.train.generations import Plan, Run

MANIFEST = {"format": 1, "variant": "shogi", "seed": 3, "eval": "handwritten"}
RESULT = {"format": 1, "leads": False, "summary": "+1 -3 =0"}


@pytest.fixture(autouse=True)
def no_trainer(monkeypatch):
    """Nothing is trained here, so PyTorch is not needed."""
    monkeypatch.setattr(generations, "load_trainer", lambda: None)


def reopen(folder, manifest=MANIFEST, result=RESULT, save=json.dumps):
    """Resume a run whose only generation is over, so that nothing is played."""
    (folder / "generation-1").mkdir()
    (folder / "train.json").write_bytes(save(manifest).encode())
    (folder / "generation-1" / "result.json").write_bytes(save(result).encode())
    plan = Plan(**dict.fromkeys(Plan._fields) | {"variant": "shogi", "seed": 3, "generations": 1})
    Run(folder, plan).complete(has_chosen_first=True)


def test_files_that_an_editor_saved_are_read(tmp_path, capsys):
    reopen(tmp_path, save=lambda content: "\ufeff\r\n" + json.dumps(content, indent=1).replace("\n", " \r\n"))
    assert capsys.readouterr().out == "Generation 1: +1 -3 =0\nNo network has won its match yet\n"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"manifest": MANIFEST | {"format": 2}}, "train.json has format 2, and this Henka reads format 1"),
        ({"manifest": MANIFEST | {"format": "1"}}, "train.json is damaged: its format must be a whole number"),
        ({"manifest": MANIFEST | {"seed": "3"}}, "train.json is damaged: its seed must be a whole number"),
        ({"manifest": {"format": 1}}, "train.json is damaged: its variant must be text"),
        ({"manifest": []}, "train.json is damaged: it is not a JSON object"),
        ({"manifest": MANIFEST | {"variant": "shogi "}}, 'its variant is "shogi ", not "shogi"'),
        ({"result": RESULT | {"leads": "false"}}, "result.json is damaged: its leads must be true or false"),
    ],
)
def test_a_wrong_value_is_named(tmp_path, files, message):
    with pytest.raises((CommandError, UsageError), match=message):
        reopen(tmp_path, **files)
