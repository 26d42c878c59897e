"""Users' text: how their files are decoded, and how their words are shown in a message."""

import os

__all__: list[str] = []

_ENCODINGS = ["utf_8", "utf_16", "cp932", "euc_jp"]


def decode_text(data: bytes) -> str:
    """Return a file's text without its byte-order mark. Raise ValueError if it is in no encoding that users have."""
    import charset_normalizer

    # No threshold: to its measure of mess, a list of moves such as ▲７六歩 looks like noise.
    readings = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=float("inf"))
    # They come best first, but a few accented letters in UTF-8 can pass for Shift-JIS.
    best = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    if best is None:
        raise ValueError("it is not text in UTF-8, UTF-16, Shift-JIS or EUC-JP")
    return str(best)


def read_text(path: str | os.PathLike[str]) -> str:
    with open(path, "rb") as file:
        return decode_text(file.read())


def without_marks(text: str) -> str:
    """Blank the byte-order marks that remain inside text that was piped, pasted or joined from several files."""
    return text.replace("\ufeff", " ")


def quoted(text: str) -> str:
    """Show a user's text in a message: short, printable and on one line."""
    return repr(text if len(text) <= 40 else text[:37] + "...")
