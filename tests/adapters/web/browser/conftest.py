import shutil

import pytest

from tests.adapters.web.browser.person import Person

PATIENCE_MILLISECONDS = 60_000


# Playwright's event loop would disturb other tests, so it lives no longer than a module.
@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not on the PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visitor(browser):
    """Opens a fresh profile. A script error, an alert or a request to another host fails the test."""
    faults, contexts = [], []

    def visit(**options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1280, "height": 800}, **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MILLISECONDS)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda alert: (faults.append(alert.message), alert.dismiss()))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or faults.append(sent.url))
        return Person(page)

    yield visit
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def person(visitor):
    return visitor()
