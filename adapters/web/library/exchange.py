"""Records that a person pastes, opens or downloads."""

import base64
import re

from henka.engine.records import FORMATS, RecordError, RecordText, encode_records, format_record, split_records
from henka.engine.text import decode_text

from ..answers import Json, RequestError
from ..questions import field
from .games import describe_game, describe_heading, record_of

_MOST_LISTED = 200


def read_file(content: bytes, variant: str, index: int | None) -> Json:
    try:
        return read_text(decode_text(content), variant, index)
    except ValueError as error:
        raise RequestError(f"the file cannot be read: {error}") from None


def read_text(text: str, variant: str, index: int | None) -> Json:
    """Return the `game` at `index`. Without one, a text of several games gives their `headings` to choose from."""
    try:
        texts = list(split_records(text))
        if not texts:
            raise RecordError("there is no position and no move in the text")
        if index is None and len(texts) > 1:
            return {"count": len(texts), "headings": [_heading(each, variant) for each in texts[:_MOST_LISTED]]}
        if not 0 <= (index or 0) < len(texts):
            raise RecordError(f"the text has no game {index}")
        return {"game": describe_game(texts[index or 0].read(variant), is_kept=False)}
    except RecordError as error:
        raise RequestError(str(error) if "\n" in text.strip() else error.cause) from None


def _heading(text: RecordText, variant: str) -> Json:
    try:
        record = text.read(variant)
    except RecordError as error:
        return {"fault": str(error)}
    return describe_heading(record, is_kept=False) | {"plies": len(record.plies)}


def export(asked: Json) -> Json:
    """Return a record as text, and as the name and content of a file. `losses` are what its format cannot hold."""
    game, name = field(asked, "game", dict), field(asked, "format", str)
    record = record_of(game, is_kept=False, with_commands=name == "pgn")
    losses: list[str] = []
    try:
        text = format_record(record, name, warn=lambda _: None)
        suffix = FORMATS[name].suffixes[0]
        content = encode_records([record], suffix, warn=losses.append)
    except ValueError as error:
        raise RequestError(str(error)) from None
    words = re.findall(r"\w+", f"{record.tags.get('Date', '')} {record.variant} {record.first} {record.second}")
    file_name = "-".join(words)[:80] + suffix
    return {"text": text, "name": file_name, "base64": base64.b64encode(content).decode(), "losses": losses}
