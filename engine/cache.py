"""Where Henka keeps what it can rebuild."""

import os
import sys
from pathlib import Path

__all__: list[str] = []


def cache_directory() -> Path:
    """Return the user's cache folder for Henka. It may not exist yet."""
    chosen = os.environ.get("XDG_CACHE_HOME", "")
    if os.path.isabs(chosen):
        return Path(chosen) / "henka"
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Caches" / "henka"
    return Path.home() / ".cache" / "henka"
