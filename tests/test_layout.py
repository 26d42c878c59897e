import ast
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent


def imported_modules(package):
    for path in (CHECKOUT / package).rglob("*.py"):
        home = ["henka", *path.relative_to(CHECKOUT).parts]
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = home[: -node.level] if node.level else []
                yield from (".".join(filter(None, [*base, node.module, alias.name])) for alias in node.names)


@pytest.mark.parametrize(
    ("package", "allowed"),
    [("engine", {"engine"}), ("protocol", {"engine", "protocol"}), ("adapters", {"engine", "protocol", "adapters"})],
)
def test_imports_run_one_way(package, allowed):
    assert {name.split(".")[1] for name in imported_modules(package) if name.startswith("henka.")} == allowed


def test_the_engine_process_needs_only_the_standard_library():
    probe = "import sys; old = set(sys.modules); import henka.adapters.cli; print(*set(sys.modules) - old)"
    loaded = subprocess.run([sys.executable, "-P", "-c", probe], capture_output=True, text=True, check=True).stdout
    packages = {name.split(".")[0] for name in loaded.split() if "cython" not in name}
    assert packages - sys.stdlib_module_names == {"henka"}
