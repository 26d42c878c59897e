"""`henka analyse`: reviews games."""

from .command import main

__all__ = ["main"]
