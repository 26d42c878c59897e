"""The trainer's settings, which the command line needs before PyTorch is loaded."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from henka.adapters.common.arguments import UsageError
from henka.engine.network import LoadedNetwork
from henka.engine.training import WIDTH_STEP

Writer = Callable[[list[bytes]], None]


class TrainingConfig(NamedTuple):
    width: int | None = None
    epochs: int = 1  # with more, a network learns the results of single games by heart
    seed: int = 0

    def width_after(self, parent: LoadedNetwork | None) -> int:
        """Return the width of a network that begins as `parent`."""
        least = parent.width if parent else WIDTH_STEP
        if self.width and self.width < least:
            raise UsageError(f"--width {self.width} is less than the {least} of the network to start from")
        return self.width or least


def load_trainer() -> Callable[[Sequence[Path], Path, TrainingConfig, LoadedNetwork | None, Writer], str]:
    try:
        from .fitting import fit
    except ImportError as error:
        raise UsageError(f"training needs PyTorch and NumPy ({error}); install Henka's `train` extra") from None
    return fit
