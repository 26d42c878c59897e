import doctest
import re
from pathlib import Path

import pytest

import henka.engine

CHECKOUT = Path(__file__).parent.parent
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_the_examples_run(page):
    results = doctest.testfile(str(CHECKOUT / page), module_relative=False)
    assert results.attempted
    assert not results.failed


def test_every_public_name_is_documented():
    page = (CHECKOUT / "docs" / "library.md").read_text()
    assert [name for name in henka.engine.__all__ if f"`{name}" not in page] == []


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
