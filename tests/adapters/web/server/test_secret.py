"""Only the address that `henka play` prints lets anybody in."""

import json
import os
import re
import subprocess
from urllib.parse import urlsplit

import pytest

from tests.adapters.support import wait_until
from tests.adapters.web.support import HENKA, game_of, serving


@pytest.mark.parametrize("prefix", ["", "/" + "0" * 32, "/%ff", "/door.js/..", "/icon.svg/%2e%2e"])
def test_without_the_secret_nothing_is_read_or_changed(server, prefix):
    game = game_of("shogi", "7g7f")
    name = server.ask("keep", writer=prefix, count=1, game=game)[1]["id"]
    before = set(server.games.rglob("*"))
    asked = {"id": name, "writer": "other", "count": 1, "game": game, "variant": "", "kinds": ["game"], "page": 1}
    for method, route in [("GET", ""), ("GET", "main.js")] + [
        ("POST", f"api/{each}") for each in ("library", "kept", "keep", "delete", "match", "setup", "ping")
    ]:
        response, body = server.request(method, f"/{route}", json.dumps(asked | {"size": 9}), prefix=prefix)
        assert response.status == 403, route
        assert server.prefix[1:] not in f"{body} {response.getheaders()}"
    assert set(server.games.rglob("*")) == before


def test_the_secret_is_private_and_outlives_a_restart(tmp_path, server):
    with serving(home=tmp_path) as first:
        first.ask("keep", writer="one", count=1, game=game_of("shogi", "7g7f"))
    with serving(home=tmp_path) as second:
        assert second.request("GET", "")[0].getheader("Location") == f"{first.prefix}/"
    assert first.prefix == second.prefix != server.prefix
    assert re.fullmatch("/[0-9a-f]{32}", first.prefix)
    [kept] = (tmp_path / "henka" / "private").iterdir()
    assert os.name == "nt" or [path.stat().st_mode & 0o077 for path in (kept, kept.parent, first.games)] == [0] * 3

    kept.write_text('{"format": 1, "secret": ""}')
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path)}
    ended = subprocess.run([*HENKA, "play", "--port", "0"], capture_output=True, text=True, env=environment, timeout=60)
    assert (ended.returncode, ended.stdout) == (2, "")
    assert f"{kept} is damaged" in ended.stderr


def test_a_secret_that_cannot_be_kept_still_guards(tmp_path):
    (tmp_path / "henka").touch()
    with serving(home=tmp_path) as server:
        assert "will not outlive a restart" in server.process.stderr.readline()
        assert [server.request("GET", "/", prefix=prefix)[0].status for prefix in (server.prefix, "")] == [200, 403]


@pytest.fixture
def browser(tmp_path):
    program, note = tmp_path / "xdg-open", tmp_path / "opened"
    program.write_text(f'#!/bin/sh\necho "$1" > "{note}"\n')
    program.chmod(0o755)

    def opened():
        wait_until(lambda: note.exists() and note.read_text().endswith("\n"))
        return note.read_text().strip()

    return program, opened


def test_the_users_own_browser_command_gets_the_address(tmp_path, browser):
    program, opened = browser
    with serving("--variant", "more10", home=tmp_path, browser={"BROWSER": str(program)}) as server:
        assert opened() == server.url
        assert server.ask("setup")[1]["variant"] == "more10"


def test_the_system_browsers_command_line_lets_in_once(tmp_path, browser):
    with serving(home=tmp_path, browser={"PATH": str(tmp_path), "DISPLAY": "none"}) as server:
        ticket = urlsplit(browser[1]()).path
        answers = [server.request("GET", ticket, prefix="")[0] for _ in range(2)]
    assert server.prefix not in ticket
    assert [(each.status, each.getheader("Location")) for each in answers] == [(303, f"{server.prefix}/"), (403, None)]
