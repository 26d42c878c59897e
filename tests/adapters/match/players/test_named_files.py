"""The files that an engine's settings name are part of that engine."""

import pytest

from henka.adapters.match.game.clock import Limit
from henka.adapters.match.players import named_files
from henka.adapters.match.players.named_files import NamedFiles
from henka.adapters.match.settings import EngineSettings
from tests.adapters.match.support import fake, games, quick, run, start
from tests.adapters.support import PATIENCE, line_count, wait_until


def words(network, out, total, **behaviour):
    engines = [*fake("a", f"option.EvalFile={network}", declare="name EvalFile type string", **behaviour), *fake("b")]
    return [*engines, *quick(out, total), "--openings", "plies=0", "--allow-repeats"]


def test_a_network_may_move_but_not_change(tmp_path):
    network, out = tmp_path / "best.nnue", tmp_path / "out"
    network.write_text("one")
    run(*words(network, out, 2))
    network.write_text("two")
    assert "best.nnue (option.EvalFile) of engine 'a' is not the file" in run(*words(network, out, 4), status=2).stderr
    assert len(games(out)) == 2
    (tmp_path / "kept.nnue").write_text("one")
    run(*words(tmp_path / "kept.nnue", out, 4))
    assert len(games(out)) == 4


def test_a_network_that_changes_stops_the_match(tmp_path):
    network = tmp_path / "best.nnue"
    network.write_text("one")
    with start(*words(network, tmp_path, 100_000, delay=0.02)) as match:
        try:
            wait_until(lambda: line_count(tmp_path / "games.jsonl"))
            network.write_text("two")
            assert "(option.EvalFile) of engine 'a' changed during" in match.communicate(timeout=PATIENCE)[1]
        finally:
            match.kill()


@pytest.mark.parametrize(
    ("named", "counts"),
    [
        ({"options": (("EvalFile", "eval/nn.bin"),)}, True),
        ({"options": (("EvalDir", "eval"),)}, True),
        ({"options": (("LogisticFile", "eval/nn.bin"),)}, True),
        ({"arguments": ("--weights=eval/nn.bin",)}, True),
        ({"init_lines": ("setoption name EvalFile value eval/nn.bin",)}, True),
        (
            {"options": (("DebugLog", "eval/nn.bin"), ("Debug Log File", "eval/nn.bin"), ("logfile", "eval/nn.bin"))},
            False,
        ),
        ({"options": (("BookDir", "."), ("Hash", "16"), ("BookFile", ""))}, False),
    ],
)
def test_which_settings_name_a_file(tmp_path, named, counts):
    settings, network = EngineSettings("a", Limit(), **named), tmp_path / "eval" / "nn.bin"
    network.parent.mkdir()
    missing = NamedFiles.take(settings, str(tmp_path))
    network.write_text("one")
    files = NamedFiles.take(settings, str(tmp_path))
    (tmp_path / "eval" / "run.log").touch()
    assert files.first_change(settings, str(tmp_path)) is None
    network.write_text("other")
    assert [bool(each.first_change(settings, str(tmp_path))) for each in (missing, files)] == [counts, counts]


def test_what_an_engine_writes_as_it_starts_is_left_out(tmp_path):
    settings = EngineSettings("a", Limit(), options=(("Trace", "trace"),))
    before = NamedFiles.take(settings, str(tmp_path))
    (tmp_path / "trace").write_text("started")
    files = before.without_changes(NamedFiles.take(settings, str(tmp_path)))
    (tmp_path / "trace").write_text("played on")
    assert files.first_change(settings, str(tmp_path)) is None


def test_a_huge_file_is_sampled_to_its_end(tmp_path, monkeypatch):
    monkeypatch.setattr(named_files, "LARGEST_READ_WHOLE", 10)
    settings, digests = EngineSettings("a", Limit(), options=(("BookFile", "book"),)), []
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "book").write_bytes(bytes(2 << 20) + name.encode())
        digests.append(NamedFiles.take(settings, str(tmp_path / name)))
    assert digests[0] != digests[1]
