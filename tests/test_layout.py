"""The rules of docs/architecture.md that import-linter cannot hold."""

import ast
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from henka.engine import VARIANTS

CHECKOUT = Path(__file__).parent.parent


def nodes(*packages):
    for package in packages:
        for path in sorted((CHECKOUT / package).rglob("*.py")):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                yield path.relative_to(CHECKOUT).as_posix(), node


def test_no_logic_outside_a_game_tests_which_game_it_is():
    def names_a_game(node):
        parts = [node, *getattr(node, "elts", ()), *getattr(node, "keys", ())]
        spelled = [getattr(part, "value", None) or getattr(part, "id", None) for part in parts]
        return any(isinstance(word, str) and word.lower() in VARIANTS for word in spelled)

    tests_a_game = rf"\b(is|as)_({'|'.join(VARIANTS)})$"
    found = [
        f"{path}:{node.lineno}"
        for path, node in nodes("engine", "protocol", "adapters")
        if not path.startswith(("engine/games/", "engine/core/rules/dispatch.py"))
        if (isinstance(node, ast.Compare) and any(map(names_a_game, [node.left, *node.comparators])))
        or (isinstance(node, ast.Attribute | ast.Name) and re.search(tests_a_game, ast.unparse(node)))
        or (isinstance(node, ast.Dict | ast.MatchValue) and names_a_game(node))
    ]
    assert found == []


def test_the_outer_layers_use_no_private_member_of_another_module():
    private = [
        (path, ast.unparse(node.value), node.attr)
        for path, node in nodes("protocol", "adapters")
        if isinstance(node, ast.Attribute) and re.fullmatch(r"_[a-z]\w*", node.attr)
        if node.attr not in ("_replace", "_asdict", "_fields", "_make", "_exit")
    ]
    own = {(path, member) for path, owner, member in private if owner in ("self", "cls", "super()")}
    own |= {(path, ast.unparse(node.target)) for path, node in nodes("adapters") if isinstance(node, ast.AnnAssign)}
    assert [(path, member) for path, _, member in private if (path, member) not in own] == []


def test_the_engine_never_prints():
    printers = ("print", "sys.stdout", "sys.stderr")
    found = [
        path
        for path, node in nodes("engine")
        if isinstance(node, ast.Name | ast.Attribute) and ast.unparse(node) in printers
    ]
    assert found == []


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(
    "dialogue",
    [
        "usi\nsetoption name OwnBook value true\nisready\ngo depth 2\ngo mate 10\ngo perft 1\nbench depth 1\nd\neval\n",
        "ugi\nisready\ngo depth 2\nquery result\n",
        "xboard\nprotover 2\nnew\nsd 2\ngo\nping 1\n",
    ],
    ids=["usi", "ugi", "xboard"],
)
def test_the_engine_process_needs_only_the_standard_library(variant, dialogue):
    """Python lists every import on stderr, those that a command makes lazily too."""
    command = [sys.executable, "-P", "-X", "importtime", "-m", "henka.adapters.cli", "--variant", variant]
    done = subprocess.run(command, input=dialogue, capture_output=True, text=True, check=True)
    imported = re.findall(r"\| +(\w+)[\w.]*$", done.stderr.partition("| site\n")[2], re.MULTILINE)
    assert "move " in done.stdout
    assert {name for name in imported if "cython" not in name} - sys.stdlib_module_names == {"henka"}


@pytest.mark.parametrize("skip", ["pytest.importorskip('absent_package')", "def test_skips():\n    pytest.skip('no')"])
def test_ci_fails_on_any_skip(skip, tmp_path):
    (tmp_path / "test_skipping.py").write_text(f"import pytest\n{skip}\ndef test_passes():\n    pass\n")
    command = [sys.executable, "-m", "pytest", "-p", "tests.conftest", "-p", "no:xdist", str(tmp_path)]
    environment = os.environ | {"HENKA_NO_SKIPS": "1"}
    done = subprocess.run(command, cwd=CHECKOUT, env=environment, capture_output=True, text=True)
    assert done.returncode != 0
    assert "HENKA_NO_SKIPS is set" in done.stdout


def test_cython_will_overwrite_its_own_output_when_the_core_is_edited():
    from Cython.Utils import is_cython_generated_file

    assert is_cython_generated_file(CHECKOUT / "build/cython/engine/core/_plain.c", if_not_found=False)
