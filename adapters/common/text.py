"""Other people's text, made safe to show."""

import codecs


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


def decode_file(content: bytes) -> str:
    """Decode a text file as editors save it: UTF-8 with or without a BOM, or UTF-16 with one."""
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return content.decode("utf-16" if wide else "utf-8-sig", errors="replace")
