"""A match's folder as a source."""

import os
from pathlib import Path
from typing import Any

from henka.adapters.common.locks import is_locked
from henka.adapters.common.progress import Progress
from henka.adapters.match.players.named_files import SCRIPT_SUFFIXES
from henka.adapters.match.storage.latest_run import read_latest_run
from henka.adapters.match.storage.manifest import (
    MANIFEST,
    TUNING_MANIFEST,
    blamed_on,
    engine_of,
    read_summary,
    recorded_settings,
)
from henka.adapters.match.storage.reader import GAMES, LOCK, existing_manifest, match_status, read_games
from henka.protocol.options import option_key

from .source import LineOf, Source, SourceGame, identity_of, spelled_start


def read_folder(folder: Path, line_of: LineOf, progress: Progress) -> Source:
    manifest = existing_manifest(folder)
    source = Source(str(folder), [engine["name"] for engine in manifest["engines"]], identities=manifest["engines"])
    is_running = is_locked(folder / LOCK)  # asked first, so that a match seen as stopped is seen whole
    source.run = read_latest_run(folder, manifest)
    with blamed_on(folder / MANIFEST):
        source.facts = _facts(manifest)
    source.facts["the run of `henka tune`"] = manifest["created"] if (folder / TUNING_MANIFEST).exists() else None
    size = (folder / GAMES).stat().st_size if (folder / GAMES).exists() else 0
    for entry, record, game in read_games(folder, source.engines):
        progress(entry.end / max(size, entry.end))
        line = line_of(record.moves, len(game.moves.opening.split()))
        source.games.append(SourceGame(game, identity_of(game), (game.game + 1) // 2, line))
    source.status = match_status(read_summary(folder), is_running, len(source.games))
    source.note_start()
    return source


def _facts(manifest: dict[str, Any]) -> dict[str, Any]:
    """The openings may differ, and the seed, and where the files lay."""
    settings = recorded_settings(manifest)
    facts = {
        "the variant": settings["variant"],
        "--max-plies": settings["max_plies"],
        "--entering-king": settings["entering_king"],
        "--resign": settings["resign"],
        "--draw": settings["draw"],
    }
    if settings["openings"]["source"] == "random":
        facts["the start"] = spelled_start(settings["variant"], settings["openings"].get("position", "startpos"))
    for engine, identity in zip(map(engine_of, settings["engines"]), manifest["engines"], strict=True):
        files = identity.get("files") or {}
        arguments = (*engine.command[1:], *engine.arguments)
        own = {
            "the limit": str(engine.limit),
            "the build": identity.get("build") or identity.get("program"),
            "the protocol": engine.protocol,
            "the pondering": engine.ponders,
            "the options": {option_key(name): files.get(f"option.{name}") or value for name, value in engine.options},
            "the initstr": engine.init_lines,
            "the arguments": [
                files.get(f"argument {number}") or (os.path.basename(word) if word.endswith(SCRIPT_SUFFIXES) else word)
                for number, word in enumerate(arguments, 1)
            ],
        }
        facts |= {f"{what} of {engine.name!r}": value for what, value in own.items()}
    return facts
