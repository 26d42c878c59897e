"""What the library raises for bad input."""

__all__ = ["IllegalMoveError", "InvalidMoveError", "InvalidNetworkError", "InvalidPositionError"]


class InvalidPositionError(ValueError):
    """The text is no position, or the position cannot occur."""


class InvalidMoveError(ValueError):
    """The text is no move of this game."""


class IllegalMoveError(ValueError):
    """The move is well formed but cannot be played here."""


class InvalidNetworkError(ValueError):
    """The file is missing, damaged or no network of Henka's."""


class TablebaseError(Exception):
    """A tablebase cannot answer, or cannot be built. Its text is one line for the user."""


class MissingTablebaseError(TablebaseError):
    """A file that the question needs has not been built."""


class DamagedTablebaseError(TablebaseError):
    """A file is not what a build would write."""
