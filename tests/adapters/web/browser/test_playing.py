"""The Play page."""

import json
import re
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from henka.engine import Board, search
from henka.engine.variant import get_variant
from tests.adapters.web.support import GUEST, RESET_POSITION, game_of, serving

pytestmark = pytest.mark.heavy

DECLARABLE = "+R+R+B+BK4/GGGGSS3/9/9/9/9/9/9/4k4 b 2S 1"


def test_a_whole_more10_game_against_the_first_level_and_a_rematch(host, person):
    person.open(host, "#play/more10")
    expect(person.page.locator(".captures > div")).to_have_count(4)
    board = Board("more10")
    while not board.outcome():
        move = search(board, depth=10).move
        person.click_move(move.usi())
        board.push(move)
        if not board.outcome():
            person.await_ply(board.ply() + 1)
            board.push("".join(re.match(r".(..).(..)=?(.?)", person.moves.last.inner_text()).groups()))
    expect(person.page.locator(".result-banner")).to_contain_text(
        ["You win", "Henka (Beginner) wins"][board.outcome().winner]
    )
    expect(person.page.locator(".movable")).to_have_count(0)
    person.press_on("Rematch")
    person.await_ply(1)
    expect(person.page.locator(".bottom .player")).to_have_text("YouBlack")
    kept = [("You", "Henka (Beginner)", board.outcome().result(), len(board.move_stack))]
    person.await_kept(host, kept, lambda game: (game.first, game.second, game.ending.result, len(game.plies)))


def test_a_bario_game_through_a_reset(host, visitor):
    person = visitor(reduced_motion="no-preference")
    opening = "9i9hL 5a5b 1i1hL 5b5a 7g7f 8b7bR 8h6fB 5a5b 8i7gN 5b5a 3g3f 5a5b 2i3gN 5b5a 7i7hS 5a5b 3i3hS 5b5a"
    person.set_up(host, game_of("bario", opening))
    person.play("6i6hG 5a5b 4i4hG 5b5a")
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
    expect(person.page.locator(".bottom .pile .stock")).to_have_text(list("112222"))
    person.play("7b6bG")
    expect(person.place("6b")).to_have_attribute("aria-label", "6b, Gote gold")


def test_a_blank_asks_for_its_tile_only_when_several_fit(host, person):
    person.set_up(host, game_of("bario"))
    person.place("2h").click()
    person.place("3h").click()
    expect(person.page.locator(".chooser button")).to_have_text(["Rook", "Gold"])
    person.page.keyboard.press("Escape")
    person.place("2h").click()
    person.place("7h").click()
    expect(person.moves).to_have_text(["U2h-7h=R"])


def test_the_keyboard_keeps_its_focus(server, person):
    keyboard = person.page.keyboard
    person.set_up(server, game_of("bario"))
    for last_keys in (["Escape"], ["ArrowRight", "Enter"]):
        person.place("2h").press("Enter")
        person.place("3h").press("Enter")
        expect(person.page.locator(".chooser button").first).to_be_focused()
        for key in last_keys:
            keyboard.press(key)
        expect(person.place("3h")).to_be_focused()
    expect(person.moves).to_have_text(["U2h-3h=G"])
    keyboard.press("f")
    expect(person.page.locator(".square").first).to_have_attribute("data-place", "1i")
    expect(person.place("3h")).to_be_focused()
    person.page.get_by_role("combobox", name="Game").press("f")
    expect(person.page.locator(".square").first).to_have_attribute("data-place", "1i")


def test_a_shogi_promotion_by_dragging_and_a_drop(host, person):
    person.set_up(host, game_of("shogi", "7g7f 3c3d"))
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

    person.press("Settings")
    person.check("Kanji")
    person.check("Japanese")
    expect(person.moves).to_have_text(["▲７六歩", "△３四歩", "▲２二角成", "△同\u3000銀", "▲４五角", "△５五角"])
    expect(person.place("2b")).to_have_text("銀")


def test_a_handicap_game_with_a_hint_and_a_resignation_that_stays(host, person):
    person.open(host, "#play/shogi")
    person.press("New game")
    person.check("Casual")
    person.choose("Clock", "10 min, 30 s byoyomi")
    person.choose("Handicap", "2-piece")
    person.press_on("Start")
    person.await_ply(1)
    person.press("Hint")
    expect(person.page.locator(".arrow")).to_have_count(1)
    person.click_move("5i5h")
    person.page.locator('.stage:is([data-ply="2"], [data-ply="3"])').wait_for()
    person.page.reload()
    person.await_ply(3)
    person.press("Resign")
    person.press("Resign")
    expect(person.status).to_contain_text("Henka (Casual) winsYou resigned")

    person.press("New game")
    person.check("Gote")
    person.press("Close")
    person.page.reload()
    expect(person.status).to_contain_text("Henka (Casual) winsYou resigned")
    person.press("New game")
    person.check("Gote")
    person.press_on("Start")
    person.await_ply(1)
    expect(person.page.locator(".square").first).to_have_attribute("data-place", "1i")
    kept = [(get_variant("shogi").handicaps["2-piece"], "You", "0-1")]
    person.await_kept(host, kept, lambda game: (game.start, game.first, game.ending.result))


def test_undo_loses_nothing(host, person):
    moves = "7g7f 3c3d 2g2f 8c8d 2f2e 8d8e 6i7h 4a3b"
    person.set_up(host, game_of("shogi", moves, levels=(0, 1)))
    person.step("Home", 0)
    person.step("ArrowRight", 1)
    expect(person.page.get_by_role("button", name="Undo")).to_have_count(0)
    person.press("Back to the game")
    person.press("Undo")
    expect(person.moves).to_have_count(6)
    person.await_kept(
        host,
        [(6, [["6i7h", "4a3b"]])],
        lambda game: (len(game.plies), [line.moves for line in game.ending.variations]),
    )
    for name in ("Resign", "Resign", "Undo"):
        person.press(name)
    expect(person.status).to_contain_text("Your move")
    person.await_kept(host, ["0-1", "*"], lambda game: game.ending.result)


def test_the_board_explains_a_check_and_a_piece_that_cannot_move(host, person):
    person.set_up(host, game_of("bario", start="4k3u/9/9/9/4U4/9/9/9/K7U w - 1 GLg"))
    expect(person.status).to_contain_text("Check from the blank on 5e, which could be a lance.")
    expect(person.page.locator(".checking")).to_have_attribute("data-kind", "L")
    person.set_up(host, game_of("bario", start="u3k4/r8/9/9/4g4/9/9/9/U3K4 b - 1 Gs"))
    person.place("9i").click()
    expect(person.status).to_contain_text("The blank on 9i cannot move: that causes a reset")
    person.set_up(host, game_of("shogi", start="k8/9/9/9/9/9/4P4/9/4K4 b P 1"))
    person.click_move("P*5e")
    expect(person.status).to_contain_text("The pawn cannot be dropped on 5e: a side may not have two unpromoted pawns")
    person.place("*P").drag_to(person.place("4a"))
    expect(person.status).to_contain_text("it could never move from there")
    checks = " ".join((["2i1i", "1a2a", "1i2i", "2a1a"] * 3)[:10])
    person.set_up(host, game_of("shogi", checks, start="8k/9/9/9/9/9/9/9/K6R1 b - 1"))
    person.place("1i").click()
    expect(person.status).to_contain_text("perpetual check loses")


def test_a_double_click_on_the_winning_move_leaves_the_result_in_sight(server, person):
    person.set_up(server, game_of("shogi", start="4k4/9/4P4/9/9/9/9/9/4K4 b G 1"))
    person.page.clock.install()
    person.page.clock.pause_at(datetime.now() + timedelta(hours=1))
    person.click_move("G*5b")
    rematch = person.page.locator(".result-banner .primary")
    box = rematch.bounding_box()
    person.page.mouse.click(box["x"] + 9, box["y"] + 9)
    person.page.clock.resume()
    expect(person.page.locator(".result-banner")).to_contain_text("Sente wins")
    person.navigate(rematch.click)
    assert person.ply() == 0


def test_more10_warns_of_the_third_repetition(host, person):
    person.set_up(host, game_of("more10", "a1b1 a5b5 b1a1 b5a5 a1b1 a5b5 b1a1", start="k1/2/2/2/K1 w"))
    expect(person.page.locator(".repetitions")).to_contain_text("stood twice")
    person.place("b5").click()
    expect(person.place("a5").locator(".repeats")).to_be_visible()
    person.place("a5").click()
    expect(person.status).to_contain_text("White winsBlack made a position stand for the third time.")


def test_either_side_may_declare(host, person):
    person.set_up(host, game_of("shogi", start=DECLARABLE, levels=(0, 1)))
    person.press("Declare a win")
    expect(person.status).to_contain_text("You winYou declared")
    person.set_up(host, game_of("shogi", start=DECLARABLE, levels=(1, 0)))
    expect(person.status).to_contain_text("Henka winsHenka declared")


def test_a_phone_shows_the_board_its_steps_and_a_full_hand_together(server, phone):
    clock = {"main": 600, "increment": 0, "byoyomi": 30}
    phone.set_up(server, game_of("bario", start="4k3u/9/9/9/9/9/9/9/U3K4 b RBGSNL9PUrbgsnl9pu 1 GSNLgsnl", clock=clock))
    assert [part for part in (".top", ".board", ".bottom", ".steps") if not phone.is_in_sight(part)] == []
    widths = [piece.bounding_box()["width"] for piece in phone.page.locator(".hand .piece").all()]
    assert len(widths) == 16
    assert min(widths) >= 36

    phone.open(server, "#play/more10")
    phone.place("a1").tap()
    phone.place("b1").tap()
    phone.page.get_by_role("button", name="Move this Dos").tap()
    expect(phone.page.locator(".selected")).to_have_attribute("data-place", "b1")
    for address in ("#analyse/more10", "#edit/bario", "#games", "#match", "#match/1"):
        phone.open(server, address)
        assert phone.page.evaluate("document.documentElement.scrollWidth") == 390, address


def test_the_first_players_hand_shows_in_the_dark(server, visitor):
    person = visitor(color_scheme="dark")
    person.set_up(server, game_of("shogi", "7g7f 3c3d 8h2b+"))

    def luminance(selector, style):
        colour = person.page.locator(selector).evaluate(f"element => getComputedStyle(element).{style}")
        channels = [(int(channel) / 255) ** 2.2 for channel in re.findall(r"\d+", colour)]
        return sum(channel * weight for channel, weight in zip(channels, (0.2126, 0.7152, 0.0722), strict=True)) + 0.05

    assert luminance(".bottom .hand .items", "backgroundColor") / luminance(".bottom .hand .body", "fill") > 3


def test_each_games_rules_begin_with_the_goal(host, person):
    page = person.page
    for variant, diagrams in (("more10", 4), ("shogi", 14), ("bario", 14)):
        page.keyboard.press("Escape")
        person.open(host, f"#play/{variant}")
        person.press("Rules")
        expect(page.locator("dialog dt").first).to_have_text("Goal")
        expect(page.locator(".diagram")).to_have_count(diagrams)
    expect(page.locator(".scene")).to_have_count(5)
    expect(page.locator(".scene .arrow")).to_have_count(2)
    doubles = [scene.locator(".square .tile").count() for scene in page.locator(".scene").all()]
    assert doubles == [0, 0, 1, 2, 0]
    listed = [
        re.fullmatch(r"(\d) \w+ \((.)\)", text).groups() for text in page.locator(".pile-list li").all_inner_texts()
    ]
    assert {kind: int(count) for count, kind in listed} == Board("bario").pile(0)


def test_a_game_without_a_look_is_played_with_plain_pieces(server, person):
    setup = server.ask("setup")[1]
    setup["variants"] = [variant | {"hasLook": False} for variant in setup["variants"]]
    person.page.route("**/api/setup", lambda route: route.fulfill(body=json.dumps(setup)))
    person.set_up(server, game_of("bario", start=RESET_POSITION))
    expect(person.place("8h")).to_have_text("+B")
    person.play("9i9hG")
    person.open(server, "#play/more10")
    person.click_move("b2b3t")
    person.await_ply(2)
    person.press("Rules")
    expect(person.page.locator(".diagram")).to_have_count(4)


def test_another_engine_is_the_opponent_and_the_analyst(person, tmp_path):
    page = person.page
    with serving("--engine", *GUEST, f"arg={tmp_path / 'log'}", home=tmp_path) as server:
        person.open(server)
        person.press("New game")
        person.check("Gote")
        person.press_on("Start")
        expect(person.moves).to_have_text(["L9i-9h"])
        person.click_move("3c3d")
        expect(person.status).to_contain_text("You winLance <b> resigned.")
        person.press_on("Analyse")
        person.step("Home", 0)
        page.get_by_label("Engine").check()
        expect(page.locator(".line")).to_have_text(["+1.23L9i-9h"])
        person.choose("Analyst and reviewer", "Henka (built in)")
        expect(page.locator(".line")).to_have_count(3)
        person.await_kept(server, ["Lance <b>"], lambda game: game.first)
