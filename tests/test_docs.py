import doctest
import re
from pathlib import Path

import pytest

import henka.adapters
import henka.engine
from henka.engine import learning

CHECKOUT = Path(__file__).parent.parent
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


def examples():
    """Yield each page's examples. A section that needs PettingZoo stands alone, for a light run to leave out."""
    for page in PAGES:
        sections = [section for section in re.split(r"(?m)^(?=## )", text_of(page)) if ">>> " in section]
        heavy = [section for section in sections if "henka.adapters.pettingzoo import" in section]
        if light := [section for section in sections if section not in heavy]:
            yield pytest.param("".join(light), [], id=page.name)
        for section in heavy:
            yield pytest.param(section, ["pettingzoo"], id=f"{page.name}-pettingzoo", marks=pytest.mark.heavy)


@pytest.mark.parametrize(("text", "packages"), list(examples()))
def test_the_examples_run(text, packages, tmp_path, monkeypatch):
    for package in packages:
        pytest.importorskip(package)
    monkeypatch.chdir(tmp_path)
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "the page", None, None))
    assert results.attempted
    assert not results.failed


def test_every_public_name_is_documented():
    page = text_of(CHECKOUT / "docs" / "library.md")
    members = [name for name in dir(henka.engine.Board) if not name.startswith("_")]
    names = [*henka.engine.__all__, *henka.adapters.__all__, *learning.__all__, *members]
    assert [name for name in names if f"`{name}" not in page] == []


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
