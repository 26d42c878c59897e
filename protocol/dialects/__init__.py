"""The registry of dialects: every module here but `base`, named for its greeting, with a DIALECT."""

import importlib
import os

from .base import Dialect

__all__ = ["DEFAULT_DIALECT", "DIALECTS", "Dialect", "get_dialect"]

DIALECTS = tuple(
    name.removesuffix(".py")
    for name in sorted(os.listdir(__path__[0]))
    if name.endswith(".py") and name not in ("__init__.py", "base.py")
)
DEFAULT_DIALECT = "usi"


def get_dialect(greeting: str) -> Dialect:
    dialect: Dialect = importlib.import_module(f"{__name__}.{greeting}").DIALECT
    return dialect
