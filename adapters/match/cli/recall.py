"""A folder's settings as the flags that would give them, so that `--out DIR` alone resumes."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from henka.adapters.common.arguments import UsageError
from henka.adapters.match.settings import EngineSettings
from henka.adapters.match.storage.latest_run import PATH_FLAGS, read_latest_run
from henka.adapters.match.storage.manifest import MANIFEST, blamed_on, engine_of, read_manifest, recorded_settings

# A flag that is given displaces the folder's value of it, or of the flag that stands beside it here.
_DISPLACED = {
    "--srand": ("--seed",),
    "--ucinewgame-ms": ("--ping-ms",),
    "--rounds": ("--games",),
    "--maxmoves": ("--max-plies",),
    "--max-plies": ("--maxmoves",),
    "--no-sprt": ("--sprt",),
    "--scheduler": ("--concurrency",),
}


class Recalled(NamedTuple):
    words: list[str]
    engines: tuple[EngineSettings, ...]
    directory: Path | None


def recall(folder: Path, given: Collection[str]) -> Recalled | None:
    """Return the settings that the given flags leave open, or None if the folder holds no match."""
    manifest = read_manifest(folder)
    if manifest is None:
        return None
    run = read_latest_run(folder, manifest)
    with blamed_on(folder / MANIFEST):
        settings = recorded_settings(manifest)
        flags = _rule_flags(settings) | run.flags
        engines = tuple(map(engine_of, settings["engines"]))
        openings = {key: value for key, value in settings["openings"].items() if key not in ("source", "sha256")}
        if settings["openings"]["source"] == "file":
            if not run.openings_file and "--openings" not in given:
                raise UsageError(f"{folder} does not tell where its openings are; name them with --openings file=")
            openings |= {"file": run.openings_file and folder / run.openings_file, "plies": run.openings_plies}
    flags |= {flag: [f"file={folder / path}" for path in flags[flag]] for flag in PATH_FLAGS if flag in flags}
    flags |= {"--games": [str(run.games)]} if run.games else {}
    flags |= {"--sprt": _settings(vars(run.sprt))} if run.sprt else {}
    displaced = {*given, *(other for flag in given for other in _DISPLACED.get(flag, ()))}
    words = ["--openings", *_settings(openings)]  # the user's own come later, and win key by key
    for flag, values in flags.items():
        if flag not in displaced:
            words += [f"{flag}={values[0]}"] if len(values) == 1 else [flag, *values]
    directory = Path(run.directory) if run.directory else None
    return Recalled(words, engines, directory if directory and directory.is_dir() else None)


def _rule_flags(settings: dict[str, Any]) -> dict[str, list[str]]:
    values = {
        "--variant": settings["variant"],
        "--entering-king": settings["entering_king"],
        "--seed": settings["seed"],
    }
    plies = settings["max_plies"]
    values |= {"--max-plies": plies} if settings["counts_opening"] or plies % 2 else {"--maxmoves": plies // 2}
    values |= {"--tournament": "gauntlet", "--seeds": settings["gauntlet"]} if settings["gauntlet"] else {}
    adjudication = {f"--{rule}": _settings(settings[rule]) for rule in ("resign", "draw") if settings[rule]}
    return {flag: [str(value)] for flag, value in values.items()} | adjudication


def _settings(values: dict[str, Any]) -> list[str]:
    return [f"{key}={value}" for key, value in values.items() if value is not None]
