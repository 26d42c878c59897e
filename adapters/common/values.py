"""Reading the `key=value` words of a command line."""

import math
import os
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from functools import partial
from pathlib import Path

from .arguments import UsageError


def split_setting(flag: str, word: str) -> tuple[str, str]:
    key, equals, value = word.partition("=")
    if not (key and equals):
        raise UsageError(f"{flag}: expected key=value, not {word!r} (quote a value that holds spaces)")
    return key, value


def check_key(flag: str, key: str, known: Collection[str]) -> None:
    if key not in known:
        close = get_close_matches(key.lower(), known, n=1)
        hint = f"did you mean {close[0]}=?" if close else f"choose from {', '.join(known)}"
        raise UsageError(f"{flag}: unknown setting {key!r}; {hint}")


def read_settings(
    flag: str, words: Iterable[str], required: Collection[str] = (), optional: Collection[str] = ()
) -> dict[str, str]:
    settings = dict(split_setting(flag, word) for word in words)
    for key in settings:
        check_key(flag, key, [*required, *optional])
    if missing := [f"{key}=" for key in required if key not in settings]:
        raise UsageError(f"{flag} needs {' and '.join(missing)}")
    return settings


def whole_number(name: str, text: str, least: int = 0, most: int = 10**15) -> int:
    try:
        value = int(text)
    except ValueError:
        raise UsageError(f"{name} must be a whole number, not {text!r}") from None
    if value < least:
        raise UsageError(f"{name} must be at least {least}, not {value}")
    if value > most:
        raise UsageError(f"{name} must be at most {most}, not {value}")
    return value


def number(name: str, text: str, least: float = 0, most: float = 10**9) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not least <= value <= most:
        raise UsageError(f"{name} must be a number from {least:.15g} to {most:.15g}, not {text!r}")
    return value


def choice(name: str, text: str, choices: Collection[str]) -> str:
    if text.lower() not in choices:
        raise UsageError(f"{name} must be one of {', '.join(choices)}, not {text!r}")
    return text.lower()


def named_path(flag: str, text: str) -> Path:
    if not text:
        raise UsageError(f"{flag} is empty")
    return Path(os.path.expanduser(text))


out_path = partial(named_path, "--out")
