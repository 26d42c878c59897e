"""A person's actions on the page."""

import time
import uuid

from henka.engine.records import parse_records
from tests.adapters.web.browser.static_site import Site

PATIENCE_MILLISECONDS = 15_000
API = """(await import(new URL("common/api.js", document.querySelector("script[src$='main.js']").src)))"""
_STORED_GAMES = """async () => {
  const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await done(indexedDB.open("henka"));
  const games = database.transaction("games").objectStore("games");
  const [keys, records] = await Promise.all([games.getAllKeys(), games.getAll()].map(done));
  database.close();
  return records.filter((_, index) => !keys[index][0].startsWith("bin/")).map(({ text }) => text);
}"""


class Person:
    def __init__(self, page):
        self.page = page
        self.status = page.locator(".status")
        self.notice = page.locator(".notice")
        self.moves = page.locator(".moves > button .label")
        self.variations = page.locator(".variation")

    def new_tab(self):
        return Person(self.page.context.new_page())

    def open(self, host, address=""):
        self.navigate(lambda: self.page.goto(host.url + address))

    def ask(self, host, name, **question):
        if not isinstance(host, Site):
            status, answer = host.ask(name, **question)
            assert status == 200, answer
            return answer
        if not self.page.url.startswith(host.url):
            self.open(host, "#edit/more10")
        return self.page.evaluate(f"async ([name, question]) => {API}.ask(name, question)", [name, question])

    def keep(self, host, game):
        """Return the address of a game that is put among the kept ones."""
        answer = self.ask(host, "keep", writer=str(uuid.uuid4()), count=1, game=game)
        return f"#{'play' if game['kind'] == 'game' else 'analyse'}/{game['variant']}/{answer['id']}"

    def set_up(self, host, game):
        self.open(host, self.keep(host, game))

    def navigate(self, action):
        """Do something that opens another view, and wait for it."""
        self.page.evaluate("document.querySelector('main > *')?.setAttribute('data-old', '')")
        action()
        ready = ".stage[data-ply], .games tbody tr, .entries li"
        self.page.locator(f"main > :not([data-old]):is(.failure, :has({ready}))").wait_for()

    def go_to(self, link):
        self.navigate(self.page.get_by_role("link", name=link, exact=True).click)

    def place(self, name):
        return self.page.locator(f'[data-place="{name}"]')

    def button(self, name):
        dialog = self.page.locator("dialog[open]")
        return (dialog if dialog.count() else self.page).get_by_role("button", name=name, exact=True).last

    def press(self, name):
        self.button(name).click()

    def press_on(self, name):
        """Press a button that opens another view."""
        self.navigate(self.button(name).click)

    def choose(self, menu, label):
        self.page.get_by_role("combobox", name=menu, exact=True).select_option(label=label)

    def check(self, label):
        self.page.get_by_role("radio", name=label).check()

    def ply(self):
        return int(self.page.locator(".stage").get_attribute("data-ply"))

    def await_ply(self, ply):
        self.page.locator(f'.stage[data-ply="{ply}"]').wait_for()

    def step(self, key, ply):
        self.page.keyboard.press(key)
        self.await_ply(ply)

    def click_move(self, usi):
        self.page.locator(f'.movable[data-place="{"*" + usi[0] if usi[1] == "*" else usi[:2]}"]').click()
        self.place(usi[2:4]).click()
        if self.page.locator(".chooser").count():
            self.page.locator(f'.chooser [data-move="{usi}"]').click()

    def play(self, moves):
        """Make moves for both sides."""
        for usi in moves.split():
            ply = self.ply()
            self.click_move(usi)
            self.await_ply(ply + 1)

    def paste(self, text):
        """As Ctrl-V does."""
        self.page.evaluate(
            """(text) => {
              const clipboardData = new DataTransfer();
              clipboardData.setData("text", text);
              document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
            }""",
            text,
        )

    def kept_texts(self, host):
        if isinstance(host, Site):
            return self.page.evaluate(_STORED_GAMES)
        return [path.read_text("utf-8") for path in host.games.glob("*.pgn")]

    def await_kept(self, host, expected, view=lambda record: " ".join(record.moves)):
        """Wait until the stored games are these, in any order."""
        deadline = time.monotonic() + PATIENCE_MILLISECONDS / 1000
        while True:
            kept = sorted(view(record) for text in self.kept_texts(host) for record in parse_records(text))
            if kept == sorted(expected) or time.monotonic() > deadline:
                break
            self.page.wait_for_timeout(50)
        assert kept == sorted(expected)

    def is_in_sight(self, selector):
        box = self.page.locator(selector).bounding_box()
        size = self.page.viewport_size
        return (
            min(box["x"], box["y"]) >= 0
            and box["x"] + box["width"] <= size["width"]
            and box["y"] + box["height"] <= size["height"]
        )
