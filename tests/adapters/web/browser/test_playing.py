"""The Play page, in Chromium."""

import re

import pytest

from henka.engine import Board, search
from tests.adapters.web.browser.person import expect
from tests.adapters.web.support import RESET_POSITION, serving

pytestmark = pytest.mark.heavy


def test_a_whole_more10_game_against_the_first_level(server, person):
    person.open(server, "#play/more10")
    expect(person.page.locator(".captures > div")).to_have_count(4)
    board = Board("more10")
    while not board.outcome():
        move = search(board, depth=10).move
        person.click_move(move.usi())
        board.push(move)
        if not board.outcome():
            person.await_ply(board.ply() + 1)
            board.push("".join(re.match(r".(..).(..)=?(.?)", person.moves.last.inner_text()).groups()))
    expect(person.status).to_contain_text(["You win", "Henka wins"][board.outcome().winner])
    expect(person.page.locator(".movable")).to_have_count(0)


def test_a_bario_game_from_the_start_through_a_reset(server, person):
    person.open(server, "#play/bario")
    person.choose("Opponent", "Two people")
    person.play("9i9hL 5a5b 1i1hL 5b5a 7g7f 8b7bR 8h6fB 5a5b")
    person.play("8i7gN 5b5a 3g3f 5a5b 2i3gN 5b5a 7i7hS 5a5b 3i3hS 5b5a 6i6hG 5a5b 4i4hG 5b5a")
    expect(person.page.locator(".bottom .tray-note")).to_have_text("1 blank left")
    expect(person.page.locator(".square .tile")).to_have_count(10)

    person.place("2h").click()
    expect(person.status).to_contain_text("causes a reset")
    assert person.page.locator(".target.resets").count() == person.page.locator(".target").count() == 1
    person.page.evaluate(
        "new MutationObserver(() => window.flown ||= document.querySelectorAll('.flying').length)"
        ".observe(document.body, {childList: true, subtree: true})"
    )
    person.place("2i").click()
    person.await_ply(23)
    assert person.page.evaluate("window.flown") == 11
    expect(person.status).to_contain_text("Reset: 11 tiles went back")
    expect(person.page.locator(".square .tile")).to_have_count(0)
    expect(person.page.locator(".bottom .tray-note")).to_have_text("10 blanks left")
    expect(person.page.locator(".bottom .pile .stock")).to_have_text(list("112222"))
    person.play("7b6bG")
    expect(person.place("6b")).to_have_attribute("aria-label", "6b, Gote gold")


def test_a_blank_asks_for_its_tile_only_when_several_fit(server, person):
    person.open(server, "#play/bario")
    person.choose("Opponent", "Two people")
    person.place("2h").click()
    person.place("3h").click()
    expect(person.page.locator(".chooser button")).to_have_text(["Rook", "Gold"])
    person.page.keyboard.press("Escape")
    person.place("2h").click()
    person.place("7h").click()
    expect(person.moves).to_have_text(["U2h-7h=R"])


def test_a_shogi_promotion_by_dragging_and_a_drop(server, person):
    person.open(server, "#play/shogi")
    person.choose("Opponent", "Two people")
    person.play("7g7f 3c3d")
    person.place("8h").drag_to(person.place("2b"))
    person.press("Promote")
    expect(person.place("2b")).to_have_attribute("aria-label", "2b, Sente horse")
    person.play("3a2b")
    person.place("*B").drag_to(person.place("4e"))
    person.await_ply(5)
    person.play("B*5e")
    expect(person.moves).to_have_text(["P7g-7f", "P3c-3d", "B8hx2b+", "S3ax2b", "B*4e", "B*5e"])
    person.place("4e").drag_to(person.place("4f"))  # a bishop cannot
    expect(person.page.locator(".ghost, .lifted, .selected")).to_have_count(0)
    assert person.ply() == 6


def test_second_side_hint_undo_resignation_and_reload(server, person):
    person.open(server, "#play/shogi")
    person.choose("You play", "Gote (second)")
    person.await_ply(1)
    expect(person.page.locator(".square").first).to_have_attribute("data-place", "1i")
    person.press("Hint")
    expect(person.page.locator(".arrow")).to_have_count(1)
    person.click_move("5a5b")
    person.page.locator('.stage:is([data-ply="2"], [data-ply="3"])').wait_for()
    person.page.reload()
    person.await_ply(3)
    person.press("Resign")
    person.press("Resign")
    expect(person.status).to_contain_text("You resigned")
    played = person.moves.all_inner_texts()
    person.page.reload()
    expect(person.status).to_contain_text("Henka wins")
    expect(person.moves).to_have_text(played)
    person.press("Undo")
    expect(person.status).to_contain_text("Your move")
    person.press("Undo")
    expect(person.moves).to_have_text(played[:1])
    person.choose("Game", "MORE10")
    expect(person.page.locator(".square")).to_have_count(10)
    person.choose("Game", "Shogi")
    expect(person.moves).to_have_text(played[:1])


def test_the_tile_that_gives_check_is_named(server, person):
    person.set_up(server, "bario", "4k3u/9/9/9/4U4/9/9/9/K7U w - 1 GLg")
    expect(person.status).to_contain_text("Check from the blank on 5e, which could be a lance.")
    expect(person.page.locator(".checking")).to_have_attribute("data-kind", "L")


def test_more10_warns_of_the_third_repetition(server, person):
    person.set_up(server, "more10", "k1/2/2/2/K1 w", "a1b1 a5b5 b1a1 b5a5 a1b1 a5b5 b1a1")
    expect(person.page.locator(".repetitions")).to_contain_text("stood twice")
    person.place("b5").click()
    expect(person.place("a5").locator(".repeats")).to_be_visible()
    person.place("a5").click()
    expect(person.status).to_contain_text("White winsBlack made a position stand for the third time.")


def test_a_king_asks_before_taking_its_own_piece_on_a_phone(server, visitor):
    person = visitor(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    person.open(server, "#play/more10")
    person.place("a1").tap()
    person.place("b1").tap()
    person.page.get_by_role("button", name="Move this Dos").tap()
    expect(person.page.locator(".selected")).to_have_attribute("data-place", "b1")
    for address in ("#play/bario", "#analyse/more10", "#match", "#match/1"):
        person.open(server, address)
        assert person.page.evaluate("document.documentElement.scrollWidth") == 360, address


def test_either_side_may_declare(server, person):
    position = "+R+R+B+BK4/GGGGSS3/9/9/9/9/9/9/4k4 b 2S 1"
    person.set_up(server, "shogi", position, level=1)
    person.press("Declare a win")
    expect(person.status).to_contain_text("You winYou declared")
    person.press("Undo")
    person.choose("You play", "Gote (second)")
    expect(person.status).to_contain_text("Henka winsHenka declared")


def test_a_move_by_keyboard(server, person):
    person.set_up(server, "bario", RESET_POSITION)
    for place in ("9i", "9h"):
        person.place(place).press("Enter")
    expect(person.moves).to_have_text(["U9i-9h=G"])


def test_a_dead_engine_and_a_dead_server_are_told(person, tmp_path):
    with serving("--variant", "shogi", cache=tmp_path) as server:
        person.open(server)
        person.choose("Opponent", "Henka: Full strength")
        person.click_move("7g7f")
        while not person.notice.count():
            for engine in server.engines():
                engine.kill()
        expect(person.notice).to_contain_text("The engine died")
        person.choose("Opponent", "Henka: Beginner")
        person.await_ply(2)
    person.click_move("5i5h")
    expect(person.notice).to_contain_text("is `henka play` still running?")
    expect(person.place("5i")).to_have_class(re.compile("movable"))


def test_a_game_saved_in_format_1_opens_and_a_damaged_one_is_told(server, person):
    def reload_with(saved):
        person.page.evaluate("saved => sessionStorage['henka.play.shogi'] = saved", saved)
        person.page.reload()

    person.open(server, "#play/shogi")
    reload_with('{"format":1,"start":"startpos","moves":["7g7f"],"ending":null,"level":0,"side":0,"flipped":true}')
    expect(person.status).to_contain_text("Gote to move")
    reload_with('{"format":1,"start":"startpos","moves":["7g7a"]}')
    expect(person.notice).to_contain_text("The saved game cannot be opened: move 1: illegal move 7g7a")
    expect(person.status).to_contain_text("Your move")


def test_each_game_has_a_rules_panel(server, person):
    for variant, topic, diagrams in (("bario", "Reset", 14), ("more10", "Capturing", 4), ("shogi", "Drops", 14)):
        person.open(server, f"#play/{variant}")
        person.press("Rules")
        expect(person.page.locator("dialog dt", has_text=topic)).to_be_visible()
        expect(person.page.locator(".diagram")).to_have_count(diagrams)
        person.press("Close")
