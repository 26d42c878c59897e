"""`match.json`: the format's version, and everything that must stay the same for games to belong to one match."""

import contextlib
import copy
import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from henka.adapters.common.errors import CommandError
from henka.adapters.common.output import MATCH_MANIFEST
from henka.adapters.match.game.clock import Limit
from henka.adapters.match.openings.book import Book
from henka.adapters.match.settings import FORMAT, EngineSettings, Settings
from henka.engine.system import open_replaceable
from henka.engine.variant import DEFAULT_ENTERING_KING_RULE

MANIFEST = MATCH_MANIFEST
SUMMARY = "summary.json"
TUNING_MANIFEST = "tune.json"


def describe(settings: Settings, book: Book | None) -> dict[str, Any]:
    """Return the settings that decide the games. A key added later needs a default for the matches that lack it."""
    rules, openings = settings.rules, settings.openings
    if book:
        order = "random" if openings.shuffled else "sequential"
        digest = book.digest(is_whole=rules.format == 1)
        source: dict[str, Any] = {"source": "file", "sha256": digest, "order": order, "start": openings.start}
    else:
        source = {"source": "random", "plies": openings.random_plies(rules.variant)}
        source |= {"position": openings.position} if openings.position else {}
    return {
        "variant": rules.variant,
        "max_plies": rules.max_plies,
        "counts_opening": rules.counts_opening,
        "resign": rules.resign and asdict(rules.resign),
        "draw": rules.draw and asdict(rules.draw),
        "entering_king": rules.entering_king,
        "seed": settings.seed,
        "openings": source,
        "gauntlet": settings.gauntlet,
        "sprt": settings.sprt and asdict(settings.sprt),
        "engines": [_describe_engine(engine) for engine in settings.engines],
    }


def _describe_engine(engine: EngineSettings) -> dict[str, Any]:
    return {
        "name": engine.name,
        "cmd": list(engine.command),
        "args": list(engine.arguments),
        "git": engine.revision,
        "dir": engine.directory,
        "proto": engine.protocol,
        "options": dict(engine.options),
        "initstr": list(engine.init_lines),
        "restart": engine.restart,
        "ponder": engine.ponders,
        "limit": asdict(engine.limit),
    }


def engine_of(described: dict[str, Any]) -> EngineSettings:
    return EngineSettings(
        name=described["name"],
        command=tuple(described["cmd"]),
        arguments=tuple(described["args"]),
        revision=described["git"],
        directory=described["dir"],
        protocol=described["proto"],
        options=tuple(dict(described["options"]).items()),
        init_lines=tuple(described["initstr"]),
        restart=described["restart"],
        ponders=described["ponder"],
        limit=Limit(**described["limit"]),
    )


def recorded_settings(manifest: dict[str, Any]) -> dict[str, Any]:
    """Return a folder's settings as `describe` would give them today."""
    settings: dict[str, Any] = copy.deepcopy(manifest["settings"])
    settings.setdefault("entering_king", DEFAULT_ENTERING_KING_RULE)
    settings.setdefault("counts_opening", True)
    for engine in settings["engines"]:
        engine.setdefault("ponder", False)
    return settings


def binding_difference(manifest: dict[str, Any], wanted: dict[str, Any], trusts_moved_files: bool) -> str | None:
    """Name a setting that keeps a folder from resuming.

    The SPRT decides no game. An option may name a file in another place: its digest is what must stay.
    """
    settings = recorded_settings(manifest) | {"sprt": wanted["sprt"]}
    for engine, identity, now in zip(settings["engines"], manifest["engines"], wanted["engines"], strict=False):
        for name, value in now["options"].items():
            is_file = trusts_moved_files or (identity.get("files") or {}).get(f"option.{name}")
            if is_file and name in engine.get("options", ()):
                engine["options"][name] = value
    return first_difference(settings, wanted)


def first_difference(recorded: object, wanted: object, name: str = "") -> str | None:
    """Name a setting in which two descriptions differ, with both values."""
    if recorded == wanted:
        return None
    if isinstance(recorded, list) and isinstance(wanted, list) and name == "engines":
        if len(recorded) != len(wanted):
            return f"it has {len(recorded)} engines, not {len(wanted)}"
        recorded, wanted = dict(enumerate(recorded, 1)), dict(enumerate(wanted, 1))
    if isinstance(recorded, dict) and isinstance(wanted, dict):
        parts = (
            first_difference(recorded.get(key), wanted.get(key), f"{name}.{key}".lstrip("."))
            for key in recorded | wanted
        )
        return next(filter(None, parts), None)
    return f"its {name} is {json.dumps(recorded)}, not {json.dumps(wanted)}"


@contextlib.contextmanager
def blamed_on(path: Path) -> Iterator[None]:
    """Name the file whose content is not as the block expects."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise CommandError(f"{path} is damaged, or not Henka's ({type(error).__name__}: {error})") from None


def read_json(path: Path, latest_format: int) -> dict[str, Any] | None:
    """Return one of a folder's JSON files, or None if it is not there."""
    with contextlib.suppress(FileNotFoundError, NotADirectoryError), blamed_on(path), open_replaceable(path) as file:
        content: dict[str, Any] = json.loads(file.read())
        if content["format"] > latest_format:
            raise CommandError(f"{path} has format {content['format']}, which needs a newer Henka")
        return content
    return None


def read_manifest(folder: Path) -> dict[str, Any] | None:
    if manifest := read_json(folder / MANIFEST, FORMAT):
        with blamed_on(folder / MANIFEST):
            names = [engine["name"] for engine in manifest["engines"]]
            if len(names) < 2 or names != [engine["name"] for engine in manifest["settings"]["engines"]]:
                raise ValueError("its two lists of engines differ")
    return manifest


def read_summary(folder: Path) -> dict[str, Any]:
    """Return nothing for one that is missing or damaged, since the next run makes it anew."""
    try:
        return read_json(folder / SUMMARY, FORMAT) or {}
    except (CommandError, OSError):
        return {}
