"""The engine's options, as XBoard's features."""

from henka.protocol.options import EMPTY, Option, option_key

# XBoard has commands of its own for the first four, and no use for the others.
_LEFT_OUT = {"variant", "hash", "threads", "ponder", "incrementaftermove", "showwdl", "omitfutileinterpositions"}


def option_features(options: list[Option]) -> list[str]:
    offered = (option for option in options if option_key(option.name) not in _LEFT_OUT)
    return [f'feature option="{option.name} -{option.kind}{_setting(option)}"' for option in offered]


def _setting(option: Option) -> str:
    if option.kind == "spin":
        return f" {option.default} {option.bounds[0]} {option.bounds[1]}"
    if option.kind == "check":
        return f" {int(option.default == 'true')}"
    if option.kind == "combo":
        return " " + " /// ".join("*" * (choice == option.default) + choice for choice in option.choices)
    return "" if option.kind == "button" else " " + option.default.removeprefix(EMPTY)
