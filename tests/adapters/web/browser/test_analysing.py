"""The Analyse and Match pages, in Chromium."""

import json
import shutil

import pytest

from henka.engine import Board
from tests.adapters.web.browser.person import expect
from tests.adapters.web.support import MARKUP_NAME, records_of, run_match, serving

pytestmark = pytest.mark.heavy


def test_paste_step_vary_and_copy(server, person):
    page = person.page
    person.open(server, "#analyse/bario")
    person.paste("position startpos moves 7g7f 3c3d 8h2b+ 3a2b")  # only shogi fits
    person.await_ply(4)
    assert page.url.endswith("#analyse/shogi")
    expect(page.locator(".line")).to_have_count(3)
    expect(page.locator(".arrow")).to_have_count(3)
    expect(page.locator(".best .tag")).to_contain_text(".")
    for key, ply in (("Home", 0), ("ArrowRight", 1), ("End", 4), ("ArrowLeft", 3), ("ArrowLeft", 2)):
        page.keyboard.press(key)
        person.await_ply(ply)
    person.play("2g2f")
    page.reload()
    expect(person.moves).to_have_text(["P7g-7f", "P3c-3d", "P2g-2f"])
    person.press("Back to the main line")
    expect(person.moves).to_have_count(4)
    person.press("Copy")
    board = Board("shogi")
    board.push("7g7f")
    board.push("3c3d")
    game = f"position sfen {Board('shogi').sfen()} moves 7g7f 3c3d 8h2b+ 3a2b"
    assert [box.input_value() for box in page.locator("textarea").all()] == [board.sfen(), board.fen(), game]
    person.press("Close")
    person.press("Play on")
    expect(person.status).to_contain_text("Your move")
    expect(person.moves).to_have_text(["P7g-7f", "P3c-3d"])


def test_a_bad_position_is_told_as_text(server, person):
    person.open(server, "#analyse/bario")
    person.paste("startpos moves 7g7f <b>x</b>")
    expect(person.page.locator("dialog .danger")).to_have_text("Move 2: '<b>x</b>' is not a bario move.")
    person.press("Close")
    person.play("7g7f")
    expect(person.moves).to_have_text(["P7g-7f"])


def test_a_line_of_the_engine_can_be_followed(server, person):
    person.open(server, "#analyse/shogi")
    person.paste("4k4/9/4P4/9/9/9/9/9/4K4 b G 1")
    expect(person.page.locator(".line .score").first).to_have_text("+M1")
    person.page.locator(".line button").first.click()
    expect(person.status).to_contain_text("Sente winsCheckmate.")


def test_the_table_is_offered_built_and_shown(person, tmp_path):
    with serving(cache=tmp_path) as server:
        person.open(server, "#analyse/more10")
        person.paste("2/2/k1/K1/2 w")
        expect(person.page.locator("dialog[open]")).to_have_count(0)  # or press would look inside it
        person.press("Build the table")
        expect(person.page.locator("progress")).to_be_visible()
        # The smallest classes come first, so this position has its values long before the build ends.
        expect(person.page.locator(".values button").first).to_have_text("Ka2xa3win in 1 ply")
        expect(person.page.locator(".values button")).to_have_count(5)


def test_a_match_is_listed_filtered_and_replayed(server, match_folder, person):
    page, records = person.page, records_of(match_folder)
    summary = json.loads((match_folder / "summary.json").read_text())
    person.open(server)
    expect(page.locator(".standings tbody th")).to_have_text(["deep", MARKUP_NAME])
    expect(page.locator(".figure").nth(1)).to_contain_text("{wins} · {draws} · {losses}".format(**summary))
    expect(page.locator(".figure").nth(2)).to_contain_text(f"{abs(summary['llr']):.2f}")
    expect(page.locator(".chart")).to_have_count(2)
    expect(page.locator(".games tbody tr")).to_have_count(8)

    game = records[0]
    person.choose("Reason", game["reason"])
    page.get_by_role("combobox", name="Result").select_option(game["result"])
    alike = [each["game"] for each in records if (each["result"], each["reason"]) == (game["result"], game["reason"])]
    expect(page.locator(".games a")).to_have_text([str(number) for number in sorted(alike, reverse=True)])
    page.get_by_role("link", name=str(game["game"]), exact=True).click()

    person.await_ply(len(game["moves"]))
    expect(page.locator(".status.over")).to_be_visible()
    expect(page.locator(".player strong")).to_have_text([game["second"], game["first"]])
    expect(page.locator(".chart strong")).to_have_text(["Score", "Time per move", "Clock"])
    expect(page.locator(".curve[d]")).to_have_count(4)
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".reading")).to_contain_text(f"depth {game['depths'][-2]}")
    page.locator(".plot").first.click(position={"x": 2, "y": 30})
    person.await_ply(0)
    person.press("Analyse")
    expect(page.locator(".engine")).to_be_visible()
    expect(person.moves).to_have_count(len(game["moves"]))
    expect(page.locator("main img")).to_have_count(0)


def test_the_page_follows_a_match_that_goes_on(match_folder, person, tmp_path):
    folder = shutil.copytree(match_folder, tmp_path / "match")
    with serving(folder, cache=tmp_path) as server:
        person.open(server)
        run_match(folder, games=10)
        expect(person.page.locator(".games tbody tr")).to_have_count(10)
        person.open(server, "#match/11")
        expect(person.page.locator(".failure")).to_contain_text("The match has no game 11.")
