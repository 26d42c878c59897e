"""The page's questions about the kept games."""

from henka.engine.records import Record, format_record, parse_records
from henka.engine.variant import get_variant

from ..answers import Json, RequestError, page_of
from ..questions import field, number
from . import store
from .finder import Finder
from .games import describe_game, describe_heading, record_of
from .store import Change, Entry, Store, revision_of
from .takeover import convert_saved

_LARGEST_PAGE = 100


class Library:
    def __init__(self, files: Store) -> None:
        self._store = files
        self._finder = Finder()

    def listing(self, asked: Json) -> Json:
        """An empty `variant` is any. With `inBin`, the deleted games are listed."""
        variant, kinds = field(asked, "variant", str), field(asked, "kinds", list)
        kept, deleted = self._store.entries(), self._store.bin.entries()
        files, entries = (self._store.bin, deleted) if field(asked, "inBin", bool, False) else (self._store, kept)
        found = [entry for entry in entries if variant in ("", entry.variant) and entry.kind in kinds]
        found = self._finder.find(files, found, field(asked, "search", str, ""))
        listed, paging = page_of(found, field(asked, "page", int), number(asked, "size", 1, _LARGEST_PAGE))
        return paging | {
            "games": [_heading(files, entry) for entry in listed],
            "folder": str(files.folder),
            "total": len(entries),
            "most": store.MOST_GAMES,
            "bin": {"count": len(deleted), "latest": max(map(_seconds, deleted), default=0)},
        }

    def open(self, asked: Json) -> Json:
        name = field(asked, "id", str)
        content = self._store.read(name)
        return {
            "id": name,
            "revision": revision_of(content),
            "game": describe_game(_parse(name, content), is_kept=True),
        }

    def keep(self, asked: Json) -> Json:
        change = _change(field(asked, "writer", str), field(asked, "game", dict))._replace(
            number=field(asked, "count", int),
            id=field(asked, "id", str, ""),
            revision=field(asked, "revision", str, ""),
            yields=field(asked, "yields", bool, False),
        )
        receipt = self._store.keep(change)
        if not receipt:
            return {"isOvertaken": True}
        return receipt._asdict() | ({"wasDeleted": True} if change.id and not self._store.holds(change.id) else {})

    def delete(self, asked: Json) -> Json:
        self._store.delete(field(asked, "id", str))
        return {}

    def restore(self, asked: Json) -> Json:
        self._store.restore(field(asked, "id", str))
        return {}

    def purge(self, asked: Json) -> Json:
        """Empty the bin of what was deleted up to the `latest` that the person has seen there."""
        latest = field(asked, "latest", int)
        self._store.purge([entry.id for entry in self._store.bin.entries() if _seconds(entry) <= latest])
        return {}

    def take_over(self, asked: Json) -> Json:
        """The same game from another tab or port is kept once."""
        old = convert_saved(asked)
        return {"id": self._store.add_once(_change(old.identity, old.game)), "moves": old.shown} if old else {}


def _seconds(entry: Entry) -> int:
    return entry.changed // 10**9


def _heading(files: Store, entry: Entry) -> Json:
    """A damaged file spoils only its own row. `start` is given if it is not the usual one."""
    try:
        record = _parse(entry.id, files.read(entry.id))
        heading = describe_heading(record, is_kept=True)
    except RequestError as error:
        return {"id": entry.id, "fault": str(error)}
    plies = 0 if record.tags.get("HenkaEnd") == "0" else len(record.plies)
    start = None if record.start in ("startpos", get_variant(record.variant).start) else record.start
    return heading | {"id": entry.id, "plies": plies, "date": heading["date"] or entry.added, "start": start}


def describe_draft(asked: Json) -> Json:
    """Check a game that is not kept yet, and give its moves their notes."""
    return describe_game(record_of(field(asked, "game", dict), is_kept=True), is_kept=True)


def _change(writer: str, game: Json) -> Change:
    text = format_record(record_of(game, is_kept=True), "pgn", warn=lambda _: None)  # told on opening
    return Change(writer, game["variant"], game["kind"], text.encode(errors="replace"))


def _parse(name: str, content: bytes) -> Record:
    try:
        # These files are written here, so their encoding is known and must not be guessed.
        return next(parse_records(content.decode("utf-8")))
    except ValueError as error:
        raise RequestError(f"{name}.pgn cannot be read: {error}") from None
