"""The commands that start an engine."""

import sys
from pathlib import Path

HENKA = (sys.executable, "-P", "-m", "henka.adapters.cli")
DECLARABLE = "RBGGSS3/L3K3L/NN7/9/9/9/9/9/4k4 b 10P 1"


def mock(fault="", *features):
    return (sys.executable, str(Path(__file__).with_name("mock_engine.py")), fault, *features)
