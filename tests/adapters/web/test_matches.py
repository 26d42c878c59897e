import json
import shutil

import pytest

from henka.adapters.common.locks import hold_lock
from henka.adapters.web.answers import RequestError
from henka.adapters.web.matches import PAGE_SIZE, WatchedMatch
from tests.adapters.web.support import MARKUP_NAME, records_of


@pytest.fixture
def folder(match_folder, tmp_path):
    return shutil.copytree(match_folder, tmp_path / "match", ignore=shutil.ignore_patterns("builds"))


def write_games(folder, records):
    (folder / "games.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))


def test_the_figures_are_the_runners_own(folder):
    overview, summary = WatchedMatch(folder).overview(), json.loads((folder / "summary.json").read_text())
    for name in ("games", "wins", "losses", "draws", "elo", "llr", "pentanomial"):
        assert overview["summary"][name] == summary[name]
    assert overview["histories"][0][-1]["llr"] == summary["llr"]


def test_a_killed_match_is_stopped_and_not_finished(folder):
    summary = json.loads((folder / "summary.json").read_text())
    (folder / "summary.json").write_text(json.dumps(summary | {"status": "running", "games_planned": 1000}))
    write_games(folder, records_of(folder)[:4])
    overview = WatchedMatch(folder).overview()
    assert (overview["status"], overview["summary"]["games"], overview["planned"]) == ("stopped", 4, 1000)
    (folder / "summary.json").write_text("{")
    assert WatchedMatch(folder).overview()["planned"] is None


@pytest.mark.parametrize(("results", "elo"), [("1-0 0-1 " * 3, "+inf"), ("1-0 0-1 1-0 0-1 1-0 1-0", "+279.6 +/- inf")])
def test_an_unbounded_elo_is_worded_as_on_the_command_line(folder, results, elo):
    games = sorted(records_of(folder), key=lambda game: game["game"])
    write_games(folder, [game | {"result": result} for game, result in zip(games, results.split(), strict=False)])
    assert WatchedMatch(folder).overview()["elos"][0] == elo


def test_each_engine_of_a_tournament_has_its_history(tournament_folder):
    overview = WatchedMatch(tournament_folder).overview()
    assert [history[-1]["elo"] for history in overview["histories"]] == [
        each["elo"] for each in overview["summary"]["engines"]
    ]


def test_filters_and_pages(folder):
    pair = records_of(folder)[:2]
    endings = [("1-0", "checkmate"), ("1-0", "time"), ("1/2-1/2", "repetition"), ("0-1", "checkmate")]
    write_games(
        folder,
        [
            pair[index % 2] | dict(zip(("result", "reason"), endings[index % 4], strict=True), game=index + 1)
            for index in range(120)
        ],
    )
    match = WatchedMatch(folder)
    filters = [("", ""), ("1-0", ""), ("", "checkmate"), ("won:deep", ""), (f"won:{MARKUP_NAME}", "checkmate")]
    assert [match.games(*each, 1)["count"] for each in [*filters, ("lost:deep", "time")]] == [120, 60, 60, 60, 0, 30]
    assert [game["game"] for game in match.games("", "", 99)["games"]] == list(range(120 - 2 * PAGE_SIZE, 0, -1))


def test_repeated_pairs_and_forfeits_are_told_and_the_chart_leaves_the_repeats_out(folder):
    pair = [game | {"result": "1-0", "reason": "time"} for game in records_of(folder)[:2]]
    write_games(folder, [pair[index % 2] | {"game": index + 1} for index in range(40)])
    overview = WatchedMatch(folder).overview()
    assert (overview["summary"]["repeated_pairs"], overview["summary"]["sprt"]["verdict"]) == (19, None)
    assert [line.split()[0] for line in overview["summary"]["warnings"]] == ["Forfeits", "Forfeits", "Repeated"]
    assert {point["llr"] for point in overview["histories"][0][1:]} == {overview["summary"]["llr"]}


def test_a_running_match_is_followed_past_a_half_written_line(folder):
    *earlier, last = records_of(folder)
    write_games(folder, earlier)
    match = WatchedMatch(folder)
    with hold_lock(folder / ".lock"), (folder / "games.jsonl").open("a") as journal:
        for piece, games in ((json.dumps(last)[:99], 7), (json.dumps(last)[99:] + "\n", 8)):
            journal.write(piece)
            journal.flush()
            assert (match.overview()["status"], match.overview()["summary"]["games"]) == ("running", games)
    assert match.overview()["status"] == "finished"
    assert [note["usi"] for note in match.game(last["game"])["notes"]] == last["moves"]


def test_a_damaged_game_spoils_only_itself(folder):
    first, second = records_of(folder)[:2]
    write_games(folder, [first | {"moves": ["1a1a"]}, second | {"scores": [float("nan"), "x", 5], "clocks": None}])
    match = WatchedMatch(folder)
    with pytest.raises(RequestError, match="game 1 cannot be replayed: move 1"):
        match.game(1)
    game = match.game(2)
    assert game["scores"][:4] == [None, None, 5, None]
    assert game["clocks"] == [None] * len(second["moves"])


def test_a_figure_that_is_no_number_is_told(folder):
    write_games(folder, [records_of(folder)[0] | {"time_used": [float("nan"), 1]}])
    with pytest.raises(RequestError, match="time_used is not a finite number"):
        WatchedMatch(folder).overview()


def test_a_link_out_of_the_folder_is_refused(folder, tmp_path):
    (folder / "games.jsonl").rename(tmp_path / "elsewhere")
    (folder / "games.jsonl").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(RequestError, match="outside the folder"):
        WatchedMatch(folder)
