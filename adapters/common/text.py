"""Other people's text, made safe to show."""


def printable(text: str) -> str:
    """Spell out newlines and control characters, so that the text stays on one line and moves no cursor."""
    if text.isprintable():
        return text
    return "".join(
        character if character.isprintable() or character in "\u3000\u00a0" else ascii(character)[1:-1]
        for character in text
    )


def excerpt(text: str | bytes, length: int = 200) -> str:
    """Return the printable beginning of the text."""
    start = text[:length]
    shown = start if isinstance(start, str) else start.decode(errors="replace")
    return printable(shown) + ("..." if len(text) > length else "")
