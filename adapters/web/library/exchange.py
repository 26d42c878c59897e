"""Records that a person pastes, opens or downloads. They are read and written as `henka convert` does it."""

import base64
import io
import re

from henka.engine.records import RecordError, RecordText, encode_records, format_record, split_records
from henka.engine.records.loading import read_stream
from henka.engine.records.writing import FORMAT_OF_SUFFIX

from ..answers import Json, RequestError
from ..questions import field
from .games import describe_game, describe_heading, losses_outside_the_store, record_of
from .store import LARGEST_GAME

_MOST_LISTED = 200


def read_file(content: bytes, variant: str, index: int | None) -> Json:
    notes: list[str] = []
    try:
        text = read_stream(io.BytesIO(content), "the file", warn=notes.append, most_bytes=LARGEST_GAME)
    except RecordError as error:
        raise RequestError(f"the file cannot be read: {_with_advice(error.cause)}") from None
    answer = read_text(text, variant, index)
    return answer | {"notes": [*map(_with_advice, notes), *answer.get("notes", [])]}


def _with_advice(message: str) -> str:
    """The page has no flags."""
    return message.replace("give --encoding", "use --encoding").replace("--encoding", "`henka convert --encoding`")


def read_text(text: str, variant: str, index: int | None) -> Json:
    """Return the `game` at `index`, with `notes` of what cannot be kept of it.

    Without an index, a text of several games gives their `headings` to choose from.
    """
    try:
        texts = list(split_records(text))
        if not texts:
            raise RecordError("there is no position and no move in the text")
        if index is None and len(texts) > 1:
            return {"count": len(texts), "headings": [_heading(each, variant) for each in texts[:_MOST_LISTED]]}
        if not 0 <= (index or 0) < len(texts):
            raise RecordError(f"the text has no game {index}")
        record = texts[index or 0].read(variant)
    except RecordError as error:
        raise RequestError(str(error) if "\n" in text.strip() else error.cause) from None
    game, notes = describe_game(record, is_kept=False), list[str]()
    format_record(record, "pgn", lambda loss: notes.append(f"games are kept as PGN, and {loss}"))
    return {"game": game, "notes": notes}


def _heading(text: RecordText, variant: str) -> Json:
    try:
        record = text.read(variant)
    except RecordError as error:
        return {"fault": str(error)}
    return describe_heading(record, is_kept=False) | {"plies": len(record.plies)}


def export(asked: Json) -> Json:
    """Return a record as text, and as the name and content of a file. `losses` are what its format cannot hold."""
    game, suffix = field(asked, "game", dict), f".{field(asked, 'format', str)}"
    record, losses = record_of(game, is_kept=False), losses_outside_the_store(game)
    try:
        content = encode_records([record], suffix, warn=losses.append)
        text = format_record(record, FORMAT_OF_SUFFIX[suffix], warn=lambda _: None)
    except ValueError as error:
        raise RequestError(str(error)) from None
    title = record.tags.get("Title") or f"{record.first} {record.second}"
    file_name = "-".join(re.findall(r"\w+", f"{record.tags.get('Date', '')} {record.variant} {title}"))[:80] + suffix
    return {"text": text, "name": file_name, "base64": base64.b64encode(content).decode(), "losses": losses}
