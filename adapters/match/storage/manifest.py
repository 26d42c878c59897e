"""`match.json`: the format's version, and everything that must stay the same for games to belong to one match."""

import copy
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from henka.adapters.common.errors import CommandError
from henka.adapters.match.openings.book import Book
from henka.adapters.match.settings import FORMAT, EngineSettings, Settings
from henka.engine.variant import DEFAULT_ENTERING_KING_RULE, get_variant

MANIFEST = "match.json"


def describe(settings: Settings, book: Book | None) -> dict[str, Any]:
    """Return the settings that decide the games. A key added later needs a default for the matches that lack it."""
    rules, openings = settings.rules, settings.openings
    if book:
        order = "random" if openings.shuffled else "sequential"
        digest = book.digest(is_whole=rules.format == 1)
        source: dict[str, Any] = {"source": "file", "sha256": digest, "order": order, "start": openings.start}
    else:
        plies = get_variant(rules.variant).opening_plies if openings.plies is None else openings.plies
        source = {"source": "random", "plies": plies}
    return {
        "variant": rules.variant,
        "max_plies": rules.max_plies,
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


def recorded_settings(manifest: dict[str, Any], wanted: dict[str, Any], trusts_moved_files: bool) -> dict[str, Any]:
    """Return a folder's settings as `describe` would give them today.

    An option that names a file takes its wanted value, since the file may move: its digest is what must stay.
    """
    settings: dict[str, Any] = {"entering_king": DEFAULT_ENTERING_KING_RULE} | copy.deepcopy(manifest["settings"])
    for engine, identity, now in zip(settings["engines"], manifest["engines"], wanted["engines"], strict=False):
        engine.setdefault("ponder", False)
        for name, value in now["options"].items():
            is_file = trusts_moved_files or (identity.get("files") or {}).get(f"option.{name}")
            if is_file and name in engine.get("options", ()):
                engine["options"][name] = value
    return settings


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


def read_manifest(folder: Path) -> dict[str, Any] | None:
    """Return a folder's manifest, or None if it has none."""
    path = folder / MANIFEST
    try:
        manifest: dict[str, Any] = json.loads(path.read_bytes())
        if manifest["format"] > FORMAT:
            raise CommandError(f"{path} has format {manifest['format']}, which needs a newer Henka")
        names = [engine["name"] for engine in manifest["engines"]]
        if len(names) < 2 or names != [engine["name"] for engine in manifest["settings"]["engines"]]:
            raise ValueError("its two lists of engines differ")
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, KeyError, TypeError) as error:
        raise CommandError(f"{path} is damaged, or not Henka's ({type(error).__name__}: {error})") from None
    return manifest
