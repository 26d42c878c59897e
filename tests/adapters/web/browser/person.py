"""A person's actions on the page."""

import json


def expect(subject):
    """The light tests are collected without Playwright."""
    from playwright import sync_api

    return sync_api.expect(subject)


class Person:
    def __init__(self, page):
        self.page = page
        self.status = page.locator(".status")
        self.notice = page.locator(".notice")
        self.moves = page.locator(".moves .label")

    def open(self, server, address=""):
        self.page.goto(server.url + address)
        self.page.locator(".stage[data-ply], .games tbody tr, .failure").first.wait_for()

    def place(self, name):
        return self.page.locator(f'[data-place="{name}"]')

    def press(self, name):
        dialog = self.page.locator("dialog[open]")
        (dialog if dialog.count() else self.page).get_by_role("button", name=name, exact=True).click()

    def choose(self, menu, label):
        self.page.get_by_role("combobox", name=menu, exact=True).select_option(label=label)

    def ply(self):
        return int(self.page.locator(".stage").get_attribute("data-ply"))

    def await_ply(self, ply):
        self.page.locator(f'.stage[data-ply="{ply}"]').wait_for()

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
        self.press("Paste")
        self.page.locator("dialog textarea").fill(text)
        self.press("Load")

    def set_up(self, server, variant, start, moves="", level=0):
        """Open a saved game. Level 0 is two people."""
        saved = json.dumps({"format": 1, "start": start, "moves": moves.split(), "level": level})
        self.page.add_init_script(f"localStorage['henka.play.{variant}'] = {json.dumps(saved)}")
        self.open(server, f"#play/{variant}")
