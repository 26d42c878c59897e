"""The clock on the page. The tests move the page's time by hand; scripts/timekeeper.test.js has the rules."""

import re
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.adapters.web.browser.person import API
from tests.adapters.web.support import game_of, serving

pytestmark = pytest.mark.heavy


def timed(moves="", main=0, increment=0, byoyomi=0, **heading):
    return game_of("shogi", moves, clock={"main": main, "increment": increment, "byoyomi": byoyomi}, **heading)


def stop_time(person):
    person.page.clock.install()
    person.page.clock.pause_at(datetime.now() + timedelta(hours=1))


def run_for(person, milliseconds):
    """A leap of seconds would leave the server no time to answer, and the page would take it for gone."""
    for passed in range(0, milliseconds, 1000):
        person.page.clock.run_for(min(1000, milliseconds - passed))
        assert person.page.evaluate(f"async () => {API}.reachServer()")


def run_until(person, locator):
    """The page's timers need time to pass, such as those of saving and of looking for the server."""
    for _ in range(3000):
        if locator.count():
            break
        person.page.clock.run_for(100)
        person.page.wait_for_timeout(20)
    expect(locator).to_have_count(1)


def test_time_is_neither_given_back_nor_slept_away(host, person):
    page = person.page
    top, bottom = page.locator(".top .clock"), page.locator(".bottom .clock")
    stop_time(person)
    person.set_up(host, timed(main=60, increment=5))
    expect(bottom).to_have_text("1:00paused")
    person.play("7g7f")
    run_for(person, 12_050)
    expect(top).to_have_text("0:48")
    person.navigate(page.reload)
    person.go_to("Games")
    page.clock.run_for(20_000)
    person.go_to("Play")
    run_for(person, 2150)
    expect(top).to_have_text("0:46")

    page.clock.fast_forward("30:00")
    page.clock.run_for(3000)
    expect(top).to_have_text("0:46paused")
    person.press("Start the clock")
    run_for(person, 6000)
    person.play("3c3d")
    expect(top).to_have_text("0:45")
    person.press("Undo")
    person.await_ply(1)
    run_for(person, 1100)
    expect(top).to_have_text("0:44")
    expect(bottom).to_have_text("1:05")


def test_a_flag_falls_after_the_byoyomi_and_undo_gives_the_move_to_the_loser(host, person):
    page = person.page
    stop_time(person)
    person.open(host, "#play/shogi")
    person.press("New game")
    person.check("Two people")
    person.choose("Clock", "Other…")
    for label, number in (("Minutes", "0"), ("Increment", "0"), ("Byoyomi", "3")):
        page.get_by_label(label).fill(number)
    person.press_on("Start")
    person.play("7g7f")
    run_until(person, page.locator(".status.over"))
    expect(person.status).to_contain_text("Sente winsGote ran out of time.")
    run_for(person, 2000)
    person.press("Undo")
    expect(person.status).to_contain_text("Gote to move")
    expect(page.locator(".top .clock")).to_have_text("0:03byoyomi")
    page.clock.run_for(500)
    person.await_kept(host, [(1, "time"), (1, "")], lambda game: (len(game.plies), game.ending.reason))


def test_a_clock_that_is_started_before_the_first_move_survives_a_reload(server, person):
    stop_time(person)
    person.open(server, "#play/shogi")
    person.press("New game")
    person.choose("Clock", "3 min + 2 s")
    person.press_on("Start")
    person.press("Start the clock")
    run_for(person, 1000)
    expect(person.page).to_have_url(re.compile("#play/shogi/."))
    run_for(person, 1050)
    person.navigate(person.page.reload)
    expect(person.page.locator(".bottom .clock")).to_have_text("2:58paused")


@pytest.mark.parametrize("view", ["play/shogi", "analyse/bario"])
def test_a_view_that_is_left_before_it_has_opened_runs_no_clock_and_leads_nowhere(server, person, view):
    page, held = person.page, []
    stop_time(person)
    address = person.keep(server, timed(main=60))
    person.open(server, address)
    person.press("Start the clock")
    person.go_to("Games")
    page.route("**/api/kept", lambda route: held.append(route), times=1)
    page.goto(server.url + address.replace("play/shogi", view))
    while not held:
        page.wait_for_timeout(20)
    person.go_to("Games")
    with page.expect_response("**/api/kept"):
        held[0].continue_()
    run_for(person, 3000)
    assert page.url.endswith("#games")
    person.open(server, address)
    expect(page.locator(".bottom .clock")).to_have_text("1:00paused")


def test_a_new_name_from_elsewhere_does_not_cancel_a_loss_on_time(server, person):
    stop_time(person)
    address = person.keep(server, timed(byoyomi=1))
    person.open(server, address)
    person.press("Start the clock")
    kept = person.ask(server, "kept", id=address.split("/")[-1])
    kept["game"]["tags"]["Title"] = "Renamed"
    person.ask(server, "keep", writer="elsewhere", count=1, **kept)
    run_until(person, person.page.locator(".status.over"))
    person.page.clock.run_for(500)
    person.await_kept(server, [("Renamed", "time")], lambda game: (game.tags["Title"], game.ending.reason))


def test_nobody_loses_on_time_while_the_server_is_away(person, tmp_path):
    page = person.page
    stop_time(person)
    with serving(home=tmp_path) as server:
        person.set_up(server, timed(byoyomi=4, levels=(0, 1)))
        person.press("Start the clock")
    page.clock.run_for(10_000)
    run_until(person, page.locator(".outage:visible"))
    page.clock.run_for(100)
    expect(page.locator(".bottom .clock")).to_have_text("0:04paused")
    person.play("7g7f")
    page.clock.run_for(10_000)
    with serving(home=tmp_path, port=server.port) as server:
        run_until(person, page.locator('.stage[data-ply="2"]'))
        page.clock.run_for(500)
        person.await_kept(server, [(2, "*")], lambda game: (len(game.plies), game.ending.result))


def test_two_tabs_show_one_game_and_one_clock(host, person):
    person.set_up(host, timed(main=3600, levels=(0, 1)))
    second = person.new_tab()
    second.open(host, "#play/shogi")
    for mover, move, ply in ((person, "7g7f", 2), (second, "5i5h", 4)):
        mover.click_move(move)
        for tab in (person, second):
            tab.await_ply(ply)
            expect(tab.page.locator(".bottom .clock.running")).to_be_visible()
    assert person.moves.all_inner_texts() == second.moves.all_inner_texts()
    person.await_kept(host, [4], lambda game: len(game.plies))
