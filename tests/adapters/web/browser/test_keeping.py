"""Nothing is lost: the list of games, two tabs, a server that goes away, and what the release stored."""

import json
import re

import psutil
import pytest
from playwright.sync_api import expect

from henka.adapters.web.library.sharing import LONGEST_CODE, share
from henka.engine.records import read_records
from tests.adapters.web.browser.person import API
from tests.adapters.web.browser.static_site import Site
from tests.adapters.web.support import MARKUP_NAME, RELEASED_STORAGE, game_of, serving

pytestmark = pytest.mark.heavy

RESIGNED = {"winner": 0, "reason": "resignation"}


def test_a_game_is_listed_reopened_exported_and_deleted(host, person):
    page = person.page
    person.keep(
        host,
        game_of("shogi", "7g7f 3c3d", players=[MARKUP_NAME, "羽生"], ending=RESIGNED, date="2026-03-04T05:06:07"),
    )
    person.open(host, "#play/bario")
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
    for name in ("Close", "Delete"):
        person.press(name)
    expect(page.locator(".entries a")).to_have_count(1)
    person.await_kept(host, ["bario"], lambda game: game.variant)


def test_a_deleted_game_comes_back_until_the_bin_is_emptied(host, person):
    rows = person.page.locator(".entries a")
    address = person.keep(host, game_of("shogi", "7g7f"))
    player = person.new_tab()
    player.open(host, address)
    person.open(host, "#games")
    for steps, count in (
        ("Delete", 0),
        ("Undo", 1),
        ("Delete", 0),
        ("Bin (1)|Restore|Back to your games", 1),
        ("Delete", 0),
    ):
        for name in steps.split("|"):
            person.press(name)
        expect(rows).to_have_count(count)
    player.play("3c3d")
    expect(player.notice).to_contain_text("This game had been deleted, so it is kept anew.")
    for name in ("Bin (1)", "Empty the bin", "Delete"):
        person.press(name)
    expect(person.page.locator(".entries")).to_have_text("The bin is empty.")
    assert len(person.kept_texts(host)) == 1
    assert person.ask(host, "library", variant="", kinds=[], page=1, size=1)["bin"]["count"] == 0


def test_a_double_click_deletes_one_game(server, person):
    page, rows = person.page, person.page.locator(".entries strong, .entries a")
    for move in ("7g7f", "2g2f", "5g5f"):
        person.keep(server, game_of("shogi", move))
    person.open(server, "#games")
    page.get_by_role("button", name="Delete").first.click()
    expect(rows).to_have_count(2)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    person.press("Bin (1)")
    expect(page.locator("h1")).to_have_text("Bin")
    expect(rows).to_have_count(1)


def test_a_game_goes_back_to_the_server_without_its_notes_and_a_refused_one_keeps_nothing(server, person):
    """With the notes on its moves, a game of a few thousand would be too large for a request."""
    page, game = person.page, game_of("shogi", "7g7f")
    bare = [{"parent": 0, "usi": "7g7f", "remarks": {}}]
    person.keep(server, game)
    person.open(server, "#analyse/shogi")
    page.route("**/api/describe", lambda route: route.fulfill(status=413, json={"error": "too large"}))
    for text in ("7g7f", f"#share/{share({'game': game})['code']}"):
        with page.expect_request("**/api/describe") as sent:
            person.navigate(lambda text=text: person.paste(text))
        assert sent.value.post_data_json["game"]["nodes"] == bare
        expect(person.notice).to_contain_text("Too large")
    person.go_to("Games")
    expect(page.locator(".entries a")).to_have_count(1)
    with page.expect_request("**/api/export") as sent:
        person.press("Export")
    assert sent.value.post_data_json["game"]["nodes"] == bare


def test_a_game_is_searched_for_and_renamed_and_back_keeps_the_filters(host, person):
    page = person.page
    person.keep(host, game_of("shogi", "7g7f", kind="record", tags={"Event": "Spring Cup"}))
    for pawns in (1, 2):
        person.keep(
            host, game_of("shogi", start=f"4k4/9/9/9/9/9/9/9/4K4 b {pawns + 1}P 1", kind="analysis", players=["", ""])
        )
    person.open(host, "#games")
    expect(page.locator(".entries li")).to_contain_text(["b 3P 1", "b 2P 1", "Spring Cup"])
    page.get_by_label("Search").fill("cup")
    expect(page.locator(".entries li")).to_have_count(1)
    person.press("Rename")
    page.get_by_label("Name", exact=True).fill(MARKUP_NAME)
    page.keyboard.press("Enter")
    person.choose("Kind", "Opened records")
    person.go_to(MARKUP_NAME)
    expect(page.locator(".game-title")).to_have_text(f"{MARKUP_NAME} · Spring Cup")
    person.navigate(page.go_back)
    expect(page.locator(".entries a")).to_have_text([MARKUP_NAME])
    expect(page.get_by_label("Search")).to_have_value("cup")
    expect(page.get_by_label("Kind")).to_have_value("record")


def test_a_shared_address_has_the_game_and_no_secret(server, visitor):
    person = visitor(permissions=["clipboard-read", "clipboard-write"])
    page = person.page
    person.set_up(server, game_of("bario", "2h7hR 3c3d", "7g7f", players=[MARKUP_NAME, "羽生"], ending=RESIGNED))
    person.press("Share")
    expect(page.locator("dialog")).to_contain_text("address is copied")
    address = page.evaluate("navigator.clipboard.readText()")
    position = page.get_by_label("This position alone").input_value()
    assert address.startswith(f"{server.public_url}#share/")
    assert server.prefix[1:] not in address + position
    for name, signature in (("Download PNG", b"\x89PNG"), ("Download SVG", b"&lt;img src=x")):
        with page.expect_download() as download:
            person.press(name)
        assert signature in download.value.path().read_bytes()

    tab = person.new_tab()
    tab.page.goto(address)
    expect(tab.variations).to_have_text(["1P7g-7f"])
    expect(tab.page).to_have_url(re.compile("#analyse/bario/."))
    tab.navigate(tab.page.reload)

    stranger = visitor()
    stranger.page.goto(position)
    expect(stranger.page.locator("main")).to_be_visible()
    expect(stranger.page.locator("main")).to_contain_text("lacks the secret")
    stranger.open(server, "#share/1.cut")
    expect(stranger.page.locator(".failure")).to_contain_text("damaged or cut short")
    stranger.navigate(lambda: stranger.paste(position))
    expect(stranger.place("7h")).to_have_attribute("aria-label", "7h, Sente rook")
    stranger.await_kept(server, ["2h7hR 3c3d", "2h7hR 3c3d", ""])


def test_an_older_tab_never_overwrites_a_newer_game(host, person):
    person.set_up(host, game_of("shogi", "7g7f 3c3d"))
    second = person.new_tab()
    second.open(host, "#play/shogi")
    second.play("2g2f")
    second.await_kept(host, ["7g7f 3c3d 2g2f"])
    person.step("ArrowLeft", 1)
    person.navigate(person.page.reload)
    expect(person.moves).to_have_count(3)

    second.play("8c8d")
    second.await_kept(host, ["7g7f 3c3d 2g2f 8c8d"])
    person.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(person.moves).to_have_count(4)

    second.play("2f2e")
    second.await_kept(host, ["7g7f 3c3d 2g2f 8c8d 2f2e"])
    person.play("6i7h")  # without having looked
    expect(person.notice).to_contain_text("goes on as a copy")
    person.play("4a3b")
    second.play("8d8e")
    person.await_kept(host, ["7g7f 3c3d 2g2f 8c8d 2f2e 8d8e", "7g7f 3c3d 2g2f 8c8d 6i7h 4a3b"])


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
            person.press("Ask again")
            expect(outage).to_be_visible()
            expect(person.status).to_contain_text("Waiting for the server")
        finally:
            process.resume()
        person.await_ply(2)
        expect(outage).to_be_hidden()
        expect(person.notice).to_have_count(0)

        person.set_up(server, game_of("bario", levels=(0, 1)))
    person.click_move("7g7f")
    expect(outage).to_contain_text("is henka play still running?", use_inner_text=True)
    expect(person.place("7f")).to_have_attribute("aria-label", "7f, Sente pawn")
    expect(person.button("Undo")).to_be_disabled()
    person.page.keyboard.press("ArrowLeft")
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


def test_a_server_that_comes_back_with_another_secret_is_not_called_silent(person, tmp_path):
    outage = person.page.locator(".outage")
    with serving(home=tmp_path) as server:
        person.open(server, "#games")
    assert not person.page.evaluate(f"async () => {API}.reachServer()")
    expect(outage).to_have_text(re.compile("^The server does not answer.*again…$"), use_inner_text=True)
    with serving(home=tmp_path / "other", port=server.port):
        expect(outage).to_have_text(re.compile("^The secret has changed"), use_inner_text=True)


def test_a_full_folder_is_told_and_the_game_waits_for_room(server, person):
    person.keep(server, game_of("more10", "b2b3t"))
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


def test_two_friends_play_by_sending_links(host, visitor):
    one, other = visitor(), visitor()
    one.set_up(host, game_of("bario"))
    other.open(host, "#share/1." + "A" * LONGEST_CODE)
    expect(other.page.locator(".failure")).to_contain_text("may have 200,000 characters")
    for mover, friend, move, corner in ((one, other, "2h7hR", "1i"), (other, one, "3c3d", "9a")):
        mover.play(move)
        mover.press("Share")
        address = mover.page.get_by_label("The whole game").input_value()
        mover.press("Close")
        assert address.startswith(f"{host.public_url}#share/")
        friend.page.goto(address)
        friend.await_ply(mover.ply())
        expect(friend.page.locator(".play .square").first).to_have_attribute("data-place", corner)
    # A server keeps both friends' games in one folder; on the site each browser has its own.
    friends_copy = [] if isinstance(host, Site) else ["2h7hR 3c3d"]
    one.await_kept(host, ["2h7hR", "2h7hR 3c3d", *friends_copy])
