import json
import re
import shutil

import pytest

from tests.adapters.web.browser.person import PATIENCE_MILLISECONDS, Person
from tests.adapters.web.browser.static_site import BUILT, hosting

# An emulated GPU, and the hidden pages of each window's address bar, cost much processor time.
THRIFT = ["--disable-gpu", "--disable-software-rasterizer", "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup"]
# This name leads to the same machine, but a browser treats it as it does any host of plain HTTP.
PLAIN_HOST = "--host-resolver-rules=MAP plain.test 127.0.0.1"
OWN_ADDRESS = re.compile(r"(blob:)?http://(127\.0\.0\.1|plain\.test):")


# Playwright's event loop would disturb other tests, so it lives no longer than a module.
@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not on the PATH")
    playwright = pytest.importorskip("playwright.sync_api")
    playwright.expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=[*THRIFT, PLAIN_HOST, "--no-proxy-server"])


@pytest.fixture
def server(server):
    """Each test begins with no kept game."""
    for path in server.games.rglob("*.pgn"):
        path.unlink()
    return server


@pytest.fixture(scope="session")
def site():
    if not BUILT.exists():
        pytest.skip("the site is not built: run `make site`")
    with hosting() as hosted:
        yield hosted


@pytest.fixture(params=["server", "site"])
def host(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def visitor(browser):
    """Opens a fresh profile. A script error, an alert or a request to another host fails the test."""
    faults, contexts = [], []

    def watch(page):
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda alert: (faults.append(alert.message), alert.dismiss()))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on(
            "request",
            lambda sent: OWN_ADDRESS.match(sent.url) or faults.append(sent.url),
        )

    def visit(**options):
        usual = {"viewport": {"width": 1280, "height": 800}, "reduced_motion": "reduce", "service_workers": "block"}
        context = browser.new_context(**usual | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MILLISECONDS)
        context.on("page", watch)
        # A running analysis would take a core.
        quiet = json.dumps(json.dumps({"format": 1, "engine": False}))
        context.add_init_script(f"if (location.host) localStorage['henka.preferences'] ??= {quiet}")
        return Person(context.new_page())

    yield visit
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def person(visitor):
    return visitor()


@pytest.fixture
def phone(visitor):
    """What a browser's bars leave of a screen of 390 by 844."""
    return visitor(viewport={"width": 390, "height": 664}, has_touch=True, is_mobile=True)
