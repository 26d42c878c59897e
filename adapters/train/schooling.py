"""The trainer's settings, which the command line needs before PyTorch is loaded."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from henka.adapters.arguments import UsageError


class Schooling(NamedTuple):
    width: int = 64
    epochs: int = 6
    seed: int = 0
    threads: int = 1


def load_trainer() -> Callable[[Sequence[Path], Path, Schooling], str]:
    try:
        from .fitting import fit
    except ImportError as error:
        raise UsageError(f"training needs PyTorch and NumPy ({error}); install Henka's `train` extra") from None
    return fit
