"""What is particular to the board as static files. The tests that take a `host` run there too."""

import re
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from henka.adapters.web.thinking.levels import LEVELS
from henka.engine import VARIANTS, Board
from tests.adapters.web.browser.person import API
from tests.adapters.web.browser.static_site import BUILT, hosting
from tests.adapters.web.support import game_of
from tests.adapters.web.thinking.test_review import review

pytestmark = pytest.mark.heavy

SEARCH = f"""async ([name, question]) => {{
  const reports = [];
  await {API}.follow(name, question, new AbortController().signal, (report) => reports.push(report));
  return reports;
}}"""


@pytest.fixture
def folder(site, tmp_path):
    return shutil.copytree(BUILT, tmp_path / "site")


def test_it_reviews_as_the_native_build_does_and_plays_at_every_level(site, person):
    person.open(site, "#games")
    expect(person.page.locator(".omissions")).to_contain_text("Matches, other engines and the MORE10 tablebase")
    source = person.page.get_by_role("link", name="download it").get_attribute("href")
    assert (BUILT / source).is_file()
    for variant in VARIANTS:
        board = Board(variant)
        board.push(board.legal_moves[0])
        question = {"variant": variant, "start": "startpos", "moves": [board.move_stack[0].usi()]}
        assert person.page.evaluate(SEARCH, ["review", question]) == review(board)
    for level in range(1, len(LEVELS) + 1):
        clock = {"left": 0, "increment": 0, "byoyomi": 900}
        [report] = person.page.evaluate(SEARCH, ["move", question | {"level": level, "clock": clock}])
        assert board.is_legal(report["move"]["usi"])


def test_a_search_stops_when_the_person_moves_on(site, person):
    """An analysis that did not would hold its worker for two minutes, and this review for longer."""
    page = person.page
    moves = " ".join(f"{file}g{file}f {file}c{file}d" for file in "987654321")
    person.set_up(site, game_of("shogi", moves + " 5i5h 5a5b 5h5i 5b5a" * 2, kind="record"))
    page.get_by_label("Engine").check()
    person.press("Review the game")
    expect(page.locator(".line")).to_have_count(3)
    expect(page.locator(".reviewing")).to_contain_text(re.compile(r"^[1-9]"))
    person.press("Stop")
    expect(page.locator(".reviewed")).to_contain_text("Partial")
    person.step("ArrowLeft", 25)
    expect(page.locator(".line .score + div > button:first-child").first).to_have_text(re.compile("[a-d]-"))
    person.set_up(site, game_of("shogi", "7g7f", levels=(0, 1)))
    person.await_ply(2)


def test_it_works_offline_and_a_new_release_replaces_the_old(folder, visitor):
    person = visitor(service_workers="allow")
    page = person.page
    [old] = folder.glob("release-*")
    with hosting(folder) as site:
        person.open(site, "#play/more10")
        person.click_move("b2b3t")
        person.await_ply(2)
        page.wait_for_function("() => navigator.serviceWorker.controller")

        old.rename(folder / "release-next")
        for file in (folder / "index.html", folder / "service-worker.js"):
            file.write_text(file.read_text("utf-8").replace(old.name, "release-next"), "utf-8")
        person.navigate(page.reload)
        expect(person.notice).to_contain_text("A new release of Henka is ready")
        person.set_up(site, game_of("shogi", "7g7f", levels=(0, 1)))  # with a network that the host has no more
        person.await_ply(2)
    person.navigate(page.reload)
    expect(page.locator("script[src$='main.js']")).to_have_attribute("src", re.compile("/release-next/"))
    person.open(site, "#play/bario")
    person.click_move("7g7f")
    person.await_ply(2)
    person.await_kept(site, ["bario", "more10", "shogi"], lambda game: game.variant)
    assert [name.split()[-1] for name in page.evaluate("caches.keys()")] == ["release-next"]


def test_it_works_over_plain_http(site, person):
    person.navigate(lambda: person.page.goto(site.url.replace("127.0.0.1", "plain.test") + "index.html#play/more10"))
    assert not person.page.evaluate("isSecureContext")
    person.click_move("b2b3t")
    person.await_ply(2)
    person.await_kept(site, [2], lambda game: len(game.plies))
    person.press("Share")
    person.press("Copy")
    expect(person.button("Press Ctrl-C")).to_be_visible()


def test_the_board_shows_while_it_loads_and_a_missing_file_is_named(folder, person):
    page, held = person.page, []
    [network] = folder.glob("*/packs/network-bario.bin")
    whole = network.read_bytes()
    network.write_bytes(whole[:9999])
    page.route("**/henka.bin", lambda route: held.append(route), times=1)
    with hosting(folder) as site:
        page.goto(site.url)
        expect(page.locator(".loading .square .piece").first).to_be_visible()
        expect(page.locator(".loading")).to_contain_text(re.compile(r"Loading: [\d.]+ of [\d.]+ MB"))
        held[0].continue_()
        person.click_move("7g7f")
        expect(person.notice).to_contain_text("The file network-bario.bin did not arrive whole")
        network.write_bytes(whole)
        person.press("Ask again")
        person.await_ply(2)


def test_a_browser_that_cannot_store_says_so_and_the_game_can_be_saved(site, person):
    page = person.page
    page.goto(site.url + "licences.txt")
    page.evaluate("new Promise((resolve) => (indexedDB.open('henka', 99).onsuccess = resolve))")
    person.open(site, "#analyse/shogi")
    expect(person.notice).to_contain_text("A newer Henka keeps the games in this browser")
    person.play("7g7f")
    expect(person.notice).to_contain_text("A game is not kept yet")
    person.go_to("Games")
    person.press("Export")
    expect(page.get_by_label("The record")).to_contain_text("７六歩")


def test_a_full_browser_keeps_the_old_state_and_the_new_one_waits(site, person):
    origin = "{}://{}".format(*urlsplit(site.url))
    tools = person.page.context.new_cdp_session(person.page)
    tools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1})
    person.open(site, "#analyse/shogi")
    person.play("7g7f")
    expect(person.notice).to_contain_text("A game is not kept yet: this browser has no room left for games")
    tools.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    person.go_to("Games")
    person.await_kept(site, ["7g7f"])


def test_all_the_games_go_to_henka_play_and_back(site, server, person):
    page = person.page
    clock = {"main": 60, "increment": 0, "byoyomi": 10}
    person.keep(server, game_of("more10", "b2b3t", kind="analysis"))
    person.keep(site, game_of("bario", "2h7hR 3c3d", "7g7f", levels=(0, 3), clock=clock, players=["森雞二", "Henka"]))
    person.open(site, "#games")
    for goal, news in (
        (server, "Added 1 game."),
        (site, "Added 1 game. You had 1 game already."),
    ):
        with page.expect_download() as download:
            person.press("Download all")
        person.open(goal, "#games")
        person.press("Open a record")
        page.locator("input[type=file]").set_input_files(download.value.path())
        expect(page.get_by_text(news, exact=True)).to_be_visible()
        person.press("Close")
        expect(page.locator(".entries a")).to_have_count(2)
    assert sorted(person.kept_texts(site)) == sorted(person.kept_texts(server))
