import subprocess

import pytest

from tests.driver import HENKA

# A change to the search or to a shipped network changes these. Nothing else may.
SIGNATURES = {"bario": 469_394, "more10": 773_089, "shogi": 505_641}


@pytest.mark.parametrize("build", ["fastest", "plain"])
@pytest.mark.parametrize("variant", SIGNATURES)
def test_the_bench_signature(variant, build, monkeypatch):
    monkeypatch.setenv("HENKA_BUILD", build)
    said = subprocess.run([HENKA, "bench", "--variant", variant], capture_output=True, text=True, check=True).stdout
    assert f"Nodes searched  : {SIGNATURES[variant]}" in said.splitlines()
