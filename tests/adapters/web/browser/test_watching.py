"""The Match page and its replays."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.adapters.web.support import MARKUP_NAME, THROWN_AWAY, TOURNAMENT, game_of, records_of, serving

pytestmark = pytest.mark.heavy


def test_a_match_is_listed_filtered_and_replayed(server, match_folder, person):
    page, records = person.page, records_of(match_folder)
    summary = json.loads((match_folder / "summary.json").read_text())
    person.set_up(server, game_of("bario", "2h7hR", kind="analysis"))
    person.go_to("Match")
    expect(page.locator(".badge")).to_have_text("Finished, 8 games")
    expect(page.locator(".standings tbody th")).to_have_text(["deep", MARKUP_NAME])
    expect(page.locator(".figure").nth(1)).to_contain_text("{wins} · {draws} · {losses}".format(**summary))
    expect(page.locator(".figure").nth(2)).to_contain_text(
        "+{wins} −{losses} ={draws}".format(**summary["first_player"])
    )
    expect(page.locator(".card.warning")).to_be_hidden()
    expect(page.locator(".sprt")).to_contain_text(
        f"UndecidedLLR {summary['llr']:.2f} (−2.94, 2.94) [0, 10] in normalized Elo".replace("-", "−")
    )
    expect(page.locator(".chart .legend")).to_have_text(["deep", "deep"])
    expect(page.locator(".games tbody tr")).to_have_count(8)

    game = records[0]
    person.choose("Reason", game["reason"])
    page.get_by_role("combobox", name="Result").select_option(game["result"])
    alike = [each["game"] for each in records if (each["result"], each["reason"]) == (game["result"], game["reason"])]
    expect(page.locator(".games a")).to_have_text([str(number) for number in sorted(alike, reverse=True)])
    person.go_to(str(game["game"]))

    person.await_ply(len(game["moves"]))
    expect(page.locator(".status.over")).to_be_visible()
    expect(page.locator(".player strong")).to_have_text([game["second"], game["first"]])
    assert (
        page.locator(".moves").bounding_box()["height"]
        > 7 * page.locator(".moves button").first.bounding_box()["height"]
    )
    assert person.is_in_sight(".steps")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".reading")).to_contain_text(f"depth {game['depths'][-2]}")
    person.check("Clock")
    expect(page.locator(".chart:visible .curve[d]")).to_have_count(2)
    page.locator(".plot:visible").click(position={"x": 2, "y": 30})
    person.await_ply(0)
    person.press_on("Analyse")
    expect(person.moves).to_have_count(len(game["moves"]))
    expect(page.locator("main img")).to_have_count(0)
    person.await_kept(server, ["2h7hR"])


def test_the_page_follows_a_folder_that_changes(match_folder, tournament_folder, phone, tmp_path):
    page = phone.page
    folder = shutil.copytree(match_folder, tmp_path / "match", ignore=shutil.ignore_patterns("builds"))
    summary = json.loads((folder / "summary.json").read_text())
    (folder / "summary.json").write_text(json.dumps(summary | {"status": "running", "games_planned": 1000}))
    start, moves = THROWN_AWAY
    thrown = {
        "variant": "shogi",
        "start": start,
        "moves": [*moves.split()[:1], "5g5h+", "5i5h"],
        "scores": [999_999, 0, -800],
    }
    records = sorted(records_of(folder), key=lambda game: game["game"])
    records[0] |= thrown | {"result": "0-1", "reason": "resignation", "opening_plies": 0}
    (folder / "games.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records[:4]))
    with serving(folder, home=tmp_path) as server:
        phone.open(server, "#match/1")
        phone.press("Worst drop")
        expect(phone.status).to_contain_text("after G*9e, deep's own score went from +M1 to −8.00. Better was G*5b.")
        phone.open(server, "#match/5")
        expect(page.locator(".failure")).to_contain_text("The match has no game 5.")
        phone.open(server, "#match")
        expect(page.locator(".badge")).to_have_text("Stopped, 4 of 1,000")
        with (folder / "games.jsonl").open("a") as journal:
            print(json.dumps(records[4]), file=journal)
        expect(page.locator(".games tbody tr")).to_have_count(5)

        phone.choose("Result", "deep won")
        folder.rename(tmp_path / "old")
        shutil.copytree(tournament_folder, tmp_path / "new", ignore=shutil.ignore_patterns("builds")).rename(folder)
        expect(page.locator(".games tbody tr")).to_have_count(6)
        expect(page.get_by_role("option", name=re.compile(" lost$"))).to_have_text(
            [f"{name} lost" for name in TOURNAMENT]
        )
        expect(page.locator(".crosstable tbody td")).to_have_count(9)
        expect(page.locator(".legend span")).to_have_text(list(TOURNAMENT))
        expect(page.locator(".figure")).to_contain_text("the lead")
        points = page.locator(".standings tbody td").nth(1).bounding_box()
        assert points["x"] + points["width"] < 390
