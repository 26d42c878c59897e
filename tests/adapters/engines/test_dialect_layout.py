"""Only a dialect knows its protocol. All other code asks it."""

import ast
import re

import pytest

from henka.adapters.engines.dialects import DIALECTS
from tests.test_layout import nodes

# The dialects, and the engine's own side, which picks its handler by the greeting.
ALLOWED = ("adapters/engines/dialects/", "adapters/daemon.py", "adapters/xboard/")


def names(node):
    parts = [node, *getattr(node, "elts", ()), *getattr(node, "keys", ())]
    return {part.value for part in parts if isinstance(part, ast.Constant)} & set(DIALECTS)


def compares_a_protocol(node):
    """`usi` and `uci` also name a format of records and the spellings of a move, which are no protocol."""
    if isinstance(node, ast.Compare):
        is_format = re.search(r"format|spelling|notation|suffix", ast.unparse(node))
        return any(map(names, [node.left, *node.comparators])) and not is_format
    if isinstance(node, ast.Dict):
        return len(names(node)) > 1 and not re.search(r"\.u[sc]i\(\)", ast.unparse(node))
    return isinstance(node, ast.MatchValue) and bool(names(node.value))


def test_nothing_but_a_dialect_compares_a_protocols_name():
    found = [(path, node) for path, node in nodes("adapters") if not path.startswith(ALLOWED)]
    assert [f"{path}:{node.lineno}" for path, node in found if compares_a_protocol(node)] == []


@pytest.mark.parametrize("code", ["client.protocol == 'usi'", "name in ('uci', 'ugi')", "{'usi': 'b', 'uci': 'w'}"])
def test_the_rule_finds_what_it_is_for(code):
    assert any(map(compares_a_protocol, ast.walk(ast.parse(code))))
