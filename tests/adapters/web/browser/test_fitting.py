"""Everything can be read, on a screen of any size."""

import pytest

from tests.adapters.web.support import THROWN_AWAY, TOURNAMENT, game_of, serving

pytestmark = pytest.mark.heavy

SCREENS = [(320, 568), (390, 664), (667, 375), (1280, 800), (1366, 650)]
NAMES = [TOURNAMENT[1], "Henka (Full strength)"]
# The texts that reach past the screen's side, or past a box that hides what overflows it.
CUT_TEXTS = """(selector) => [...document.querySelectorAll(selector)].filter((element) => {
  if (!element.checkVisibility()) return false;
  const range = document.createRange();
  range.selectNodeContents(element);
  const text = range.getBoundingClientRect();
  if (text.left < 0 || text.right > document.documentElement.clientWidth) return true;
  for (let frame = element; frame !== document.body; frame = frame.parentElement) {
    const [box, style] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
    if (style.display === "contents") continue;
    if (style.overflowX !== "visible" && text.right > box.right + 1) return true;
    if (style.overflowY === "hidden" && text.bottom > box.bottom + 3) return true;
  }
  return false;
}).map((element) => element.textContent)"""


def on_each_screen(person):
    for width, height in SCREENS:
        person.page.set_viewport_size({"width": width, "height": height})
        assert person.page.evaluate("document.documentElement.scrollWidth") == width
        yield width, height


def assert_readable(person, selector):
    assert person.page.locator(selector).count()
    for screen in on_each_screen(person):
        assert person.page.evaluate(CUT_TEXTS, selector) == [], screen


@pytest.mark.parametrize("variant", ["bario", "shogi", "more10"])
def test_long_names_and_clocks_are_whole(server, person, variant):
    clock = {"main": 7200, "increment": 0, "byoyomi": 30}
    person.set_up(server, game_of(variant, players=NAMES, clock=clock))
    assert_readable(person, ".player strong, .clock, .tray-note, .status strong, .buttons button, .bar a")
    for width, height in on_each_screen(person):
        if width > height:
            assert [part for part in (".top", ".board", ".bottom") if not person.is_in_sight(part)] == [], width
    person.set_up(server, game_of(variant, players=NAMES, kind="record", tags={"Event": "The Autumn Cup, round 12"}))
    assert_readable(person, ".player strong, .game-title, .buttons button, .move-tools button")


def test_a_tournament_is_whole(tournament_folder, person, tmp_path):
    with serving(tournament_folder, home=tmp_path) as server:
        person.open(server, "#match")
        assert_readable(person, ".crosstable :is(th, td), .games :is(th, td), .legend span, .standings tbody th")


@pytest.mark.parametrize("variant", ["bario", "shogi"])
def test_the_editors_menus_are_in_sight(server, person, variant):
    person.open(server, f"#edit/{variant}")
    assert_readable(person, ".player strong, .buttons button")
    for width, _ in on_each_screen(person):
        load = person.page.get_by_label("Load", exact=True).bounding_box()
        assert load["width"] >= 80, width
        if width > 1000:
            parts = (".top", ".bottom", "[aria-label=Load]", "textarea")
            assert [part for part in parts if not person.is_in_sight(part)] == [], width


def test_a_reviews_verdict_stays_in_sight_beside_its_graph(server, person):
    page = person.page
    start, moves = THROWN_AWAY
    person.set_up(server, game_of("shogi", moves, start=start, kind="record", players=NAMES))
    person.press("Review the game")
    page.get_by_role("button", name="1 blunder").click()
    page.get_by_label("Engine").check()
    page.locator(".line").first.wait_for()
    for width, _ in on_each_screen(person):
        if width > 1000:
            assert page.locator(".panel").evaluate("panel => panel.scrollHeight - panel.clientHeight") == 0, width
            assert [part for part in (".verdict", ".tally", ".steps") if not person.is_in_sight(part)] == [], width
