"""Nothing is lost: the list of games, two tabs, a server that goes away, and what the release stored."""

import json
import re

import psutil
import pytest
from playwright.sync_api import expect

from henka.engine.records import read_records
from tests.adapters.web.browser.person import keep
from tests.adapters.web.support import MARKUP_NAME, RELEASED_STORAGE, game_of, serving

pytestmark = pytest.mark.heavy

RESIGNED = {"winner": 0, "reason": "resignation"}


def test_a_game_is_listed_reopened_exported_and_deleted(server, person):
    page = person.page
    keep(
        server,
        game_of("shogi", "7g7f 3c3d", players=[MARKUP_NAME, "羽生"], ending=RESIGNED, date="2026-03-04T05:06:07"),
    )
    person.open(server, "#play/bario")
    person.click_move("7g7f")
    person.await_ply(2)
    person.press("New game")
    person.press_on("Start")
    expect(person.moves).to_have_count(0)
    person.go_to("Games")
    expect(page.locator(".entries a")).to_have_text(["You – Henka (Beginner)", f"{MARKUP_NAME} – 羽生"])
    expect(page.locator(".entries li").last).to_contain_text("Shogi · 1–0, resignation · 2 moves · 2026-03-04 05:06")
    person.go_to("You – Henka (Beginner)")
    expect(person.status).to_contain_text("Your move")
    expect(person.moves).to_have_count(2)

    person.go_to("Games")
    person.press("Export")
    with page.expect_download() as download:
        person.press("Download")
    [record] = read_records(download.value.path())
    assert download.value.suggested_filename.endswith(".kif")
    assert (record.second, record.moves) == ("羽生", ["7g7f", "3c3d"])
    for name in ("Close", "Delete", "Delete"):
        person.press(name)
    expect(page.locator(".entries a")).to_have_count(1)
    person.await_kept(server, ["bario"], lambda game: game.variant)


def test_an_older_tab_never_overwrites_a_newer_game(server, person):
    person.set_up(server, game_of("shogi", "7g7f 3c3d"))
    second = person.new_tab()
    second.open(server, "#play/shogi")
    second.play("2g2f")
    second.await_kept(server, ["7g7f 3c3d 2g2f"])
    person.step("ArrowLeft", 1)
    person.navigate(person.page.reload)
    expect(person.moves).to_have_count(3)

    second.play("8c8d")
    second.await_kept(server, ["7g7f 3c3d 2g2f 8c8d"])
    person.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(person.moves).to_have_count(4)

    second.play("2f2e")
    second.await_kept(server, ["7g7f 3c3d 2g2f 8c8d 2f2e"])
    person.play("6i7h")  # without having looked
    expect(person.notice).to_contain_text("goes on as a copy")
    person.play("4a3b")
    second.play("8d8e")
    person.await_kept(server, ["7g7f 3c3d 2g2f 8c8d 2f2e 8d8e", "7g7f 3c3d 2g2f 8c8d 6i7h 4a3b"])


def test_the_page_outlasts_a_dead_engine_and_a_suspended_or_stopped_server(person, tmp_path):
    outage = person.page.locator(".outage")
    with serving(home=tmp_path) as server:
        person.set_up(server, game_of("shogi", levels=(0, 6)))
        person.click_move("7g7f")
        while not person.notice.count():
            for engine in server.engines():
                engine.kill()
        expect(person.notice).to_contain_text("The engine died")
        process = psutil.Process(server.process.pid)
        process.suspend()
        try:
            person.press("Ask Henka again")
            expect(outage).to_be_visible()
            expect(person.status).to_contain_text("Waiting for the server")
        finally:
            process.resume()
        person.await_ply(2)
        expect(outage).to_be_hidden()

        person.set_up(server, game_of("bario", levels=(0, 1)))
    person.click_move("7g7f")
    expect(outage).to_contain_text("is henka play still running?")
    with serving(home=tmp_path, port=server.port) as server:
        person.await_ply(2)
    person.press("Resign")
    person.press("Resign")
    expect(person.status).to_contain_text("You resigned")
    later = person.new_tab()
    person.page.close()
    with serving(home=tmp_path, port=server.port) as server:
        later.open(server, "#play/bario")
        expect(later.status).to_contain_text("You resigned")
        later.await_kept(
            server,
            [("bario", 2, "0-1"), ("shogi", 2, "*")],
            lambda game: (game.variant, len(game.plies), game.ending.result),
        )


def test_a_full_folder_is_told_and_the_game_waits_for_room(server, person):
    keep(server, game_of("more10", "b2b3t"))
    ballast = server.games / "2020-01-01-000000-more10-record-000000000000.pgn"
    with ballast.open("wb") as file:
        file.truncate(200_000_000)
    person.open(server, "#analyse/shogi")
    person.play("7g7f")
    expect(person.notice).to_contain_text("A game is not kept yet: the kept games may take 200 MB in all")
    person.navigate(person.page.reload)
    expect(person.moves).to_have_text(["P7g-7f"])
    person.go_to("Games")
    expect(person.page.locator(".unsent li")).to_have_count(1)
    person.page.locator("li", has_text=ballast.stem).get_by_role("button", name="Delete").click()
    person.press("Delete")
    expect(person.page.locator(".unsent")).to_be_hidden()
    person.await_kept(server, ["b2b3t", "7g7f"])


def test_what_the_release_stored_is_taken_over(server, person):
    page = person.page
    page.goto(server.url + "icon.svg")
    damaged = {"henka.play.more10": '{"format":1,"start":"startpos","moves":["a1a5"]}'}
    stored = RELEASED_STORAGE | {"sessionStorage": RELEASED_STORAGE["sessionStorage"] | damaged}
    page.evaluate(
        "stored => Object.entries(stored).forEach(([name, items]) => Object.assign(window[name], items))", stored
    )
    person.open(server, "#play/shogi")
    expect(person.notice).to_contain_text("A game that this browser had saved cannot be opened: move 1")
    expect(person.status).to_contain_text("Henka (Club) winsYou resigned")
    expect(page.locator(".square").first).to_have_attribute("data-place", "1i")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    person.go_to("Analyse")
    assert person.ply() == 3
    expect(person.moves).to_have_text(["P7g-7f", "P3c-3d", "B8hx2b+", "S3ax2b"])
    expect(person.variations).to_have_text([re.compile("3P2g-2f4P8c-8d")])
    expect(page.get_by_label("Number of lines")).to_have_value("2")
    person.open(server, "#play/bario")
    expect(person.moves).to_have_count(2)  # this tab's own, though the other tab's is kept too
    kept = ["", "2h7hR 4a3bG", "2h7hR 4a3bG 7g7f 9a9bS", "b2b3t a4a3d", "7g7f 3c3d 4g4f", "7g7f 3c3d 8h2b+ 3a2b"]
    person.await_kept(server, kept)

    next(server.games.glob("*more10*")).unlink()
    person.navigate(page.reload)
    person.await_kept(server, [moves for moves in kept if moves != "b2b3t a4a3d"])
    assert json.loads(page.evaluate("localStorage['henka.play.more10']"))["moves"] == ["b2b3t", "a4a3d"]
