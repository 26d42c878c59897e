"""A whole game as a word for an address: the format's number, a dot, and the game's PGN, deflated, in base64url."""

import base64
import zlib

from henka.engine.records import format_record

from ..answers import Json, RequestError
from ..questions import field, variant_of
from .exchange import read_text
from .games import losses_outside_the_store, record_of
from .store import LARGEST_GAME

LONGEST_CODE = 200_000
_FORMAT = "1"
_DAMAGED = "the shared address is damaged or cut short"


def share(asked: Json) -> Json:
    game = field(asked, "game", dict)
    losses = losses_outside_the_store(game)
    content = format_record(record_of(game, is_kept=False), "pgn", losses.append).encode()
    code = f"{_FORMAT}.{base64.urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip('=')}"
    if len(code) > LONGEST_CODE or len(content) > LARGEST_GAME:
        raise RequestError("this game is too large for an address; export it as a file", 413)
    return {"code": code, "losses": losses}


def read_shared(asked: Json) -> Json:
    code = field(asked, "code", str)
    if len(code) > LONGEST_CODE:
        raise RequestError(f"a shared address may have {LONGEST_CODE:,} characters, and this one has more", 413)
    format, _, packed = code.partition(".")
    if format != _FORMAT:
        raise RequestError("a newer Henka is needed to open this shared address" if format.isdecimal() else _DAMAGED)
    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(base64.urlsafe_b64decode(f"{packed}=="), LARGEST_GAME + 1)
        if len(content) > LARGEST_GAME:
            raise RequestError(f"a shared game may take {LARGEST_GAME >> 20} MB, and this one takes more", 413)
        text = content.decode()
    except (ValueError, zlib.error):
        raise RequestError(_DAMAGED) from None
    if not inflater.eof:
        raise RequestError(_DAMAGED)
    return read_text(text, variant_of(asked), 0)
