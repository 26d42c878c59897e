"""The Analyse page and the editor."""

import json
import re

import pytest
from playwright.sync_api import expect

from henka.engine import Board
from tests.adapters.web.support import THROWN_AWAY, game_of, serving

pytestmark = pytest.mark.heavy

KIF = "先手：羽生\r\n後手：谷川\r\n手数----指手--\r\n1 ７六歩(77)\r\n*角道を開ける\r\n2 投了\r\n"


def test_nothing_that_is_opened_replaces_an_analysis(host, person):
    page = person.page
    person.open(host, "#analyse/bario")
    person.play("2h7hR")
    person.navigate(lambda: person.paste("startpos moves 2h6hR"))
    person.navigate(lambda: person.paste("position startpos moves 7g7f 3c3d 8h2b+"))  # only shogi fits
    expect(page).to_have_url(re.compile("#analyse/shogi/."))

    person.press("Open")
    page.locator("dialog textarea").fill("startpos moves 7g7f <b>x</b>")
    person.press("Open")
    expect(page.locator("dialog .danger")).to_contain_text("Move 2: '<b>x</b>'")
    file = {"name": "game.kif", "mimeType": "text/plain", "buffer": KIF.encode("cp932")}
    person.navigate(lambda: page.locator("input[type=file]").set_input_files(file))
    expect(person.status).to_contain_text("羽生 wins谷川 resigned.")
    expect(page.locator(".comment")).to_have_text("角道を開ける")

    dropped = page.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'two.usi')); return data }",
        "startpos moves 2g2f\nstartpos moves 5g5f 5c5d\n",
    )
    page.dispatch_event("main", "drop", {"dataTransfer": dropped})
    person.navigate(page.locator(".choices button").last.click)
    person.await_kept(host, ["2h7hR", "2h6hR", "7g7f 3c3d 8h2b+", "7g7f", "5g5f 5c5d"])


def test_variations_stay_and_can_be_promoted_and_deleted(host, person):
    page, game = person.page, ["P7g-7f", "P3c-3d", "B8hx2b+", "S3ax2b"]
    person.set_up(host, game_of("shogi", "7g7f 3c3d 8h2b+ 3a2b", kind="record"))
    person.play("B*4e")
    expect(person.variations).to_have_text(["5B*4e"])
    person.press("Delete")
    expect(person.variations).to_have_count(0)

    person.step("ArrowLeft", 3)
    person.step("ArrowLeft", 2)
    for side_line in ("2g2f 8c8d", "6g6f"):
        person.play(side_line)
        person.press("Main line")
        person.await_ply(2)
    person.play("8h2b+")
    expect(page.locator(".moves > [aria-current]")).to_contain_text("B8hx2b+")
    page.keyboard.press("ArrowDown")
    expect(page.locator(".variation [aria-current]")).to_contain_text("P2g-2f")
    person.press("Comment")
    page.locator("dialog textarea").fill("<i>quiet</i>")
    person.press("Save")
    person.navigate(page.reload)
    expect(page.locator(".comment")).to_have_text("<i>quiet</i>")
    expect(person.moves).to_have_text(game)
    expect(person.variations).to_have_text(["3P2g-2f4P8c-8d", "3P6g-6f"])

    person.press("Promote")
    expect(person.moves).to_have_text([*game[:2], "P2g-2f", "P8c-8d"])
    person.page.get_by_role("button", name="B8hx2b+").click()
    expect(page.locator(".variation [aria-current]")).to_contain_text("B8hx2b+")
    person.press("Delete")
    person.press("Delete")
    expect(person.variations).to_have_text(["3P6g-6f"])
    kept = [("7g7f 3c3d 8h2b+ 3a2b", 2), ("7g7f 3c3d 2g2f 8c8d", 1)]
    person.await_kept(host, kept, lambda record: (" ".join(record.moves), len(record.plies[2].variations)))

    person.press("Export")
    board = Board("shogi")
    for move in ("7g7f", "3c3d"):
        board.push(move)
    expect(page.get_by_label("This position (SFEN)")).to_have_value(board.sfen())
    person.press("Close")
    person.press("Play on")
    person.press_on("Start")
    expect(person.status).to_contain_text("Your move")
    expect(person.moves).to_have_text(game[:2])


def test_a_comment_a_promotion_and_a_deletion_are_undone_even_after_a_reload(host, person):
    page = person.page
    person.set_up(host, game_of("shogi", "7g7f 3c3d", "7g7f 8c8d", kind="analysis"))
    person.press("Comment")
    page.locator("dialog textarea").fill("a long thought")
    page.mouse.click(3, 300)
    expect(page.locator(".comment")).to_have_text("a long thought")
    person.press("Delete")
    person.await_ply(1)
    person.play("4a3b")
    person.press("Promote")
    expect(person.moves).to_have_text(["P7g-7f", "G4a-3b"])
    person.navigate(page.reload)
    person.press("Undo")
    expect(person.moves).to_have_text(["P7g-7f", "P8c-8d"])
    page.keyboard.press("Control+z")
    expect(page.locator(".comment")).to_have_text("a long thought")
    expect(person.variations).to_have_text(["2P8c-8d", "2G4a-3b"])
    person.press("Undo")
    expect(page.locator(".comment")).to_be_hidden()
    person.await_kept(
        host, [("3c3d", "", 2)], lambda game: (game.moves[1], game.plies[1].comment, len(game.plies[1].variations))
    )


def test_the_books_moves_are_listed_and_followed(host, person):
    [best, *_] = person.ask(host, "book", variant="bario", start="startpos", moves=[])["moves"]
    person.open(host, "#analyse/bario")
    expect(person.page.locator(".book button").first).to_have_text(re.compile(rf"{re.escape(best['label'])} [+−]?\d"))
    person.page.locator(".book button").first.click()
    expect(person.moves).to_have_text([best["label"]])


def test_a_partial_review_says_so_and_the_records_marks_stay(server, person):
    page = person.page
    report = {"ply": 1, "before": 0, "score": 9, "verdict": None, "best": "7g7f", "line": []}
    page.route("**/api/review", lambda route: route.fulfill(body=json.dumps(report) + '\n{"done": true}\n'), times=1)
    person.open(server, "#analyse/shogi")
    person.navigate(lambda: person.paste("{[%eval 7.77]} 1. c3c4?? {+0.25/9 0.061s} g7g6?! {-0.20/9 0.050s} *"))
    expect(page.locator(".moves .icon")).to_have_count(0)
    person.press("Review the game")
    expect(page.locator(".reviewed")).to_contain_text("Partial: 1 of 2 moves")
    person.navigate(page.reload)
    expect(page.locator(".reviewed")).to_contain_text("Partial: 1 of 2 moves")
    person.press("Review again")
    expect(page.locator(".reviewed")).to_contain_text("All moves reviewed")
    expect(person.button("Review again")).to_be_visible()
    expect(page.locator(".moves > button .mark")).to_have_text(["??", "?!"])
    person.await_kept(
        server, [[((4,), True), ((6,), True)]], lambda game: [(ply.nags, "[%best" in ply.comment) for ply in game.plies]
    )
    person.await_kept(server, [(True, 2)], lambda game: ("[%eval 7.77]" in game.comment, game.comment.count("%eval")))


def test_the_editor_takes_a_pasted_position(host, person):
    text, position = person.page.get_by_label("As text"), "4k4/9/9/9/9/9/9/9/4K4 w 2P 1"
    person.open(host, "#edit/shogi")
    text.fill("position startpos moves 7g7f")
    text.press("Enter")
    expect(person.place("7f")).to_have_attribute("aria-label", "7f, Sente pawn")
    expect(text).to_have_value(re.compile("^lnsgkgsnl/.* w "))  # the page rewrites it, after it has drawn the board
    text.fill(f"position sfen {position}")
    person.press_on("Analyse")
    person.await_kept(host, [position], lambda record: record.start)


def test_the_engines_lines_are_drawn_and_followed(host, person):
    page = person.page
    person.set_up(host, game_of("shogi", start=THROWN_AWAY[0], kind="analysis"))
    page.get_by_label("Engine").check()
    expect(page.locator(".line .score").first).to_have_text("+M1")
    expect(page.locator(".arrow")).to_have_count(3)
    expect(page.get_by_role("meter")).to_have_attribute("aria-valuenow", "100")
    page.locator(".line button").first.click()
    expect(person.status).to_contain_text("Sente winsCheckmate.")


def test_a_win_by_repetition_is_said_in_words(server, person):
    report = '{"depth": 1, "nodes": 1, "lines": [{"score": -29902, "moves": []}]}\n{"done": true}\n'
    person.page.route("**/api/analysis", lambda route: route.fulfill(body=report))
    for variant, words in (("more10", "Black wins by repetition"), ("shogi", "−299.02")):
        person.open(server, f"#analyse/{variant}")
        person.page.get_by_label("Engine").check()
        expect(person.page.locator(".line .score")).to_have_text(words)


def test_one_press_reviews_a_finished_game_in_its_own_file(host, person):
    page = person.page
    start, moves = THROWN_AWAY
    person.set_up(host, game_of("shogi", start=start))
    person.play(moves)
    person.press_on("Review")
    page.get_by_role("button", name="1 blunder").click()
    expect(person.status).to_contain_text("Blunder")
    person.await_kept(
        host,
        [([(4,), ()], [["G*5b"]])],
        lambda game: ([ply.nags for ply in game.plies], [line.moves for line in game.plies[0].variations]),
    )
    person.navigate(page.reload)
    expect(person.status).to_contain_text("Blunder: +M1 → −M1. Better was G*5b.")
    expect(page.locator(".moves .mark")).to_have_text(["??"])
    expect(page.locator(".plot circle.blunder")).to_have_count(1)
    expect(page.locator(".arrow.better")).to_have_count(1)
    person.status.get_by_role("button").click()
    expect(person.status).to_contain_text("Sente winsCheckmate.")


def test_the_editor_sets_up_a_position_and_says_why_one_is_impossible(host, person):
    page = person.page
    person.open(host, "#analyse/bario")
    person.press_on("Edit")
    person.choose("Load", "An empty board")
    expect(page.locator(".square .piece")).to_have_count(0)
    for piece, square in (("Sente king", "5i"), ("Gote king", "5b"), ("Sente horse", "8h"), ("Sente blank", "9i")):
        person.press(piece)
        person.place(square).click()
    expect(person.status).to_contain_text("impossibleA double is on the board while Gote has no blank there.")
    expect(person.button("Analyse")).to_be_disabled()
    person.button("Gote blank").drag_to(person.place("1a"))
    person.place("5b").drag_to(person.place("5a"))
    person.place("8h").drag_to(page.locator(".top .player"))
    person.choose("Sente's pile: rook", "3")
    expect(person.status).to_contain_text("Too many rooks: 3")
    person.choose("Sente's pile: rook", "1")
    person.choose("Gote's hand: pawn", "2")
    person.choose("To move", "Gote to move")
    position = "4k3u/9/9/9/9/9/9/9/U3K4 w 2p 1 R"
    expect(page.get_by_label("As text")).to_have_value(position)
    person.press_on("Analyse")
    expect(person.status).to_contain_text("Gote to move")
    person.await_kept(host, [position], lambda record: record.start)


def test_the_tablebase_is_offered_built_and_shown(person, tmp_path):
    with serving(home=tmp_path) as server:
        person.set_up(server, game_of("more10", start="2/2/k1/K1/2 w", kind="analysis"))
        person.press("Build the tablebase")
        expect(person.page.locator(".building progress")).to_be_visible()
        # The smallest classes come first, so this position has its values long before the build ends.
        expect(person.page.locator(".values button").first).to_have_text("Ka2xa3win in 1 ply")
        expect(person.page.locator(".values button")).to_have_count(5)
