import json
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import CommandError
from henka.adapters.match.storage.folder import MatchFolder
from henka.adapters.train import command, generations
from henka.adapters.train.config import TrainingConfig
from henka.adapters.train.flags import loop_parser
from henka.adapters.train.gate import Gate, judge, play_gate
from henka.adapters.train.generations import Plan, Run
from henka.adapters.train.self_play import Machines
from henka.engine.network import shipped_network
from henka.engine.training.game_file import DatagenConfig, GameReader, header
from tests.adapters.match.support import games

MANIFEST = {"format": 1, "variant": "shogi", "seed": 3, "eval": "handwritten"}
RESULT = {"format": 1, "leads": False, "summary": "+1 -3 =0"}


def reopen(folder, manifest=MANIFEST, result=RESULT, save=json.dumps):
    """Resume a run whose only generation is over, so that nothing is played."""
    (folder / "generation-1").mkdir(exist_ok=True)
    (folder / "train.json").write_bytes(save(manifest).encode())
    (folder / "generation-1" / "result.json").write_bytes(save(result).encode())
    plan = Plan(**dict.fromkeys(Plan._fields) | {"variant": "shogi", "seed": 3, "generations": 1})
    Run(folder, plan).complete(has_chosen_first=True)


@pytest.mark.parametrize("was_killed", [False, True])
def test_a_new_run_begins_with_the_shipped_network_and_its_last_seed(tmp_path, was_killed):
    first = shipped_network("shogi")
    plan = Plan(**dict.fromkeys(Plan._fields) | {"variant": "shogi", "first": first})
    if was_killed:
        (tmp_path / "first.nnue").write_bytes(first.packed)
    assert Run(tmp_path, plan)._open(has_chosen_first=False).read_bytes() == first.packed
    manifest = json.loads((tmp_path / "train.json").read_bytes())
    assert manifest == {"format": 1, "variant": "shogi", "seed": first.last_seed(), "eval": first.checksum}


@pytest.mark.parametrize("name", ["first.nnue", "best.nnue", "builds/.new-idea/a", "generation-2/network.nnue"])
def test_a_new_run_spares_the_users_files(tmp_path, name):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_bytes(b"mine")
    plan = Plan(**dict.fromkeys(Plan._fields) | {"variant": "shogi", "first": shipped_network("shogi")})
    with pytest.raises(UsageError, match=f"holds a {name.partition('/')[0]} but no train.json"):
        Run(tmp_path, plan).prepare(has_chosen_first=False)
    assert (tmp_path / name).read_bytes() == b"mine"


def test_a_match_keeps_out_of_a_runs_folder(tmp_path):
    reopen(tmp_path)
    with ExitStack() as cleanup, pytest.raises(UsageError, match=r"holds a train\.json"):
        MatchFolder(tmp_path, cleanup)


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


def test_asking_for_fewer_generations_keeps_the_best_network(tmp_path, monkeypatch):
    monkeypatch.setattr(generations, "load_network", lambda path: SimpleNamespace(packed=path.parent.name.encode()))
    for number in (2, 3, 4):
        (tmp_path / f"generation-{number}").mkdir()
        (tmp_path / f"generation-{number}" / "result.json").write_text(json.dumps(RESULT | {"leads": number == 3}))
    reopen(tmp_path, result=RESULT | {"leads": True})
    assert (tmp_path / "best.nnue").read_text() == "generation-3"


@pytest.mark.heavy
@pytest.mark.parametrize("format", [1, 2])
def test_a_generations_match_resumes_after_its_folder_has_moved(tmp_path, format):
    def play(folder, total, tc=None):
        play_gate(
            "shogi", folder / "network.nnue", None, folder / "match", Gate(1000, tc, total), Machines(1, None), total
        )
        return games(folder / "match")

    (tmp_path / "here").mkdir()
    (tmp_path / "here" / "network.nnue").write_bytes(shipped_network("shogi").packed)
    before = play(tmp_path / "here", 2, "0.05" if format == 1 else None)
    if format == 1:
        path = tmp_path / "here" / "match" / "match.json"
        manifest = json.loads(path.read_bytes()) | {"format": 1}
        for engine in manifest["engines"]:
            del engine["files"]
        path.write_text(json.dumps(manifest))
    after = play((tmp_path / "here").rename(tmp_path / "there"), 4)
    assert (after[:2], len(after)) == (before, 4)


def test_old_generations_lose_all_but_their_results_and_the_leader(tmp_path):
    for number in (1, 2, 3):
        (tmp_path / f"generation-{number}" / "match").mkdir(parents=True)
        for name in ("games.bin", "network.nnue", "result.json", "notes.txt"):
            (tmp_path / f"generation-{number}" / name).touch()
    Run(tmp_path, Plan(**dict.fromkeys(Plan._fields) | {"keep": 1}))._prune(3, tmp_path / "generation-1/network.nnue")
    left = [sorted(path.stem for path in (tmp_path / f"generation-{number}").iterdir()) for number in (1, 2, 3)]
    assert left == [
        ["network", "notes", "result"],
        ["notes", "result"],
        ["games", "match", "network", "notes", "result"],
    ]


def test_a_file_that_cannot_be_deleted_now_stops_nothing(tmp_path):
    (tmp_path / "generation-1" / "games.bin").mkdir(parents=True)  # stands in for one that is open on Windows
    (tmp_path / "generation-1" / "network.nnue").touch()
    Run(tmp_path, Plan(**dict.fromkeys(Plan._fields) | {"keep": 1}))._prune(2, None)
    assert [path.name for path in (tmp_path / "generation-1").iterdir()] == ["games.bin"]


def test_other_nodes_begin_with_the_next_file_of_games(tmp_path, monkeypatch):
    def fit(games, out, config, parent, write):
        write([shipped_network("shogi").packed])

    monkeypatch.setattr(generations, "load_trainer", lambda: fit)
    plan = Plan("shogi", 0, None, 2, 0, 50, 1, None, TrainingConfig(), Gate(1, None, 0), Machines(1, None))
    Run(tmp_path, plan)._open(has_chosen_first=True)
    files = [tmp_path / f"generation-{number}" / "games.bin" for number in (1, 2)]
    files[0].parent.mkdir()
    files[0].write_bytes(header(DatagenConfig("shogi", 30, 1, "handwritten")))
    Run(tmp_path, plan).complete(has_chosen_first=True)
    assert [GameReader(path).config.nodes for path in files] == [30, 50]


def test_paths_that_the_shell_leaves_alone_are_expanded(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    assert loop_parser().parse_args(["--out", "~/run"]).out == tmp_path / "run"
    files, learned = [tmp_path / "9.bin", tmp_path / "10.bin"], []
    for path in files:
        path.touch()
    monkeypatch.setattr(command, "load_trainer", lambda: lambda games, *_: learned.extend(games))
    assert command.main(["fit", "~/*.bin", "--out", "~/new.nnue"]) == 0
    assert learned == files


def test_without_games_the_new_network_leads_and_nothing_is_played(tmp_path):
    gate = Gate(1000, None, 0)
    gate.check()
    leads, _ = play_gate("shogi", tmp_path / "network.nnue", None, tmp_path / "match", gate, Machines(1, None), 1)
    assert leads
    assert not list(tmp_path.iterdir())


def test_an_undecided_match_goes_by_its_distinct_pairs_and_warns_first():
    summary = {"wins": 30, "losses": 4, "draws": 0, "elo": None, "sprt": {"verdict": None}}
    leads, line = judge(summary | {"pentanomial": [2, 0, 0, 0, 1], "warnings": ["14 pairs repeat others"]})
    assert (leads, line) == (False, "14 pairs repeat others. +30 -4 =0: the old evaluation stays")
