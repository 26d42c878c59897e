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


def quoted(text: str) -> str:
    """Show a user's text in a message: short, in ASCII and on one line."""
    return ascii(text if len(text) <= 40 else text[:37] + "...")
