"""The engine's options, for every protocol."""

import os
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from henka.engine import ENTERING_KING_RULES, VARIANTS
from henka.engine.facade import (
    DEFAULT_HASH_MEGABYTES,
    DEFAULT_OVERHEAD,
    FULL_STRENGTH,
    MAX_DEPTH,
    MAX_GAME_PLIES,
    MAX_HASH_MEGABYTES,
    MAX_THREADS,
)
from henka.engine.searching.tuning import set_parameter, tunable_parameters
from henka.engine.text import quoted

from .session import Session

EMPTY = "<empty>"
# Many GUIs keep a spin's value in 32 bits.
_LARGEST_SPIN = 2**31 - 1


class Option(NamedTuple):
    """`name` is UCI's. `kind` is spin, check, combo, string, file or button. `apply` gets the value as written."""

    name: str
    kind: str
    default: str
    apply: Callable[[str], None]
    usi_name: str = ""
    bounds: tuple[int, int] = (0, 0)
    choices: tuple[str, ...] = ()


def _spin(name: str, default: int, bounds: tuple[int, int], apply: Callable[[int], None], usi_name: str = "") -> Option:
    def parse_and_apply(text: str) -> None:
        try:
            value = int(text)
        except ValueError:
            raise ValueError(f"{name} needs a whole number, not {quoted(text)}") from None
        # For the hash, the memory at hand is the limit, and its own refusal says so.
        if value < bounds[0] or (value > bounds[1] and name != "Hash"):
            raise ValueError(f"{name} is from {bounds[0]} to {bounds[1]}, not {quoted(text)}")
        apply(value)

    return Option(name, "spin", str(default), parse_and_apply, usi_name, bounds)


def _check(name: str, default: bool, apply: Callable[[bool], None], usi_name: str = "") -> Option:
    def parse_and_apply(text: str) -> None:
        if text.lower() not in ("true", "false", "1", "0"):
            raise ValueError(f"{name} is true or false, not {quoted(text)}")
        apply(text.lower() in ("true", "1"))

    return Option(name, "check", str(default).lower(), parse_and_apply, usi_name)


def _file_named(text: str) -> str:
    return "" if text == EMPTY else os.path.expanduser(text)


def options_of(session: Session) -> list[Option]:
    engine = session.engine

    def setter(owner: object, attribute: str) -> Callable[[object], None]:
        return lambda value: setattr(owner, attribute, value)

    def set_variant(text: str) -> None:
        if text.lower() not in VARIANTS:
            raise ValueError(f"unknown game {quoted(text)}: choose from {', '.join(VARIANTS)}")
        session.set_variant(text.lower())
        try:
            session.check_network()
        finally:
            session.book.prepare(session.variant)

    def set_rule(text: str) -> None:
        rules = {rule.lower(): rule for rule in ENTERING_KING_RULES}
        if text.lower() not in rules:
            raise ValueError(f"unknown rule {quoted(text)}: choose from {', '.join(ENTERING_KING_RULES)}")
        session.chosen_rule = rules[text.lower()]

    def set_table(text: str) -> None:
        names = {"auto": "", "off": None, "none": None, "false": None, EMPTY: None, "": None}
        folder = names.get(text.lower(), text)
        engine.use_tablebase(folder)  # even a missing one, which `henka solve` may make later
        if folder and not os.path.isdir(os.path.expanduser(folder)):
            raise ValueError(f"More10Table {quoted(folder)} is no folder; `henka solve --folder` builds a tablebase")

    def switch_book(is_on: bool) -> None:
        session.book.is_on = is_on
        session.book.prepare(session.variant)

    def set_book(path: str) -> None:
        session.book.choose_file(_file_named(path), session.variant)

    def set_network(path: str) -> None:
        session.choose_network(None if path in (EMPTY, "") else path)

    return [
        Option("UCI_Variant", "combo", session.variant, set_variant, "USI_Variant", choices=VARIANTS),
        _spin("Hash", DEFAULT_HASH_MEGABYTES, (1, MAX_HASH_MEGABYTES), engine.resize, "USI_Hash"),
        _spin("Threads", 1, (1, MAX_THREADS), setter(engine, "threads")),
        _spin("MultiPV", 1, (1, 1000), setter(engine, "multipv")),
        _check("Ponder", False, setter(session, "suggests_ponder_move"), "USI_Ponder"),
        _spin("MoveOverhead", DEFAULT_OVERHEAD, (0, 60_000), setter(engine, "move_overhead")),
        _spin("MaxMovesToDraw", 0, (0, 5 * MAX_GAME_PLIES), setter(engine, "max_plies")),
        Option("EnteringKingRule", "combo", session.default_rule, set_rule, choices=ENTERING_KING_RULES),
        _check("IncrementAfterMove", False, setter(session, "increment_follows_move")),
        _spin("Skill Level", FULL_STRENGTH, (0, FULL_STRENGTH), setter(engine, "skill_level"), "SkillLevel"),
        _spin("NodesLimit", 0, (0, _LARGEST_SPIN), setter(engine, "most_nodes")),
        _spin("DepthLimit", 0, (0, MAX_DEPTH), setter(engine, "most_depth")),
        _spin("ResignValue", 0, (0, 99_999), setter(session, "resign_value")),
        _check("OwnBook", False, switch_book, "USI_OwnBook"),
        Option("BookFile", "file", EMPTY, set_book),
        _spin("Seed", 0, (0, _LARGEST_SPIN), engine.seed),
        _check("UCI_ShowWDL", False, setter(session, "shows_wdl")),
        _check("OmitFutileInterpositions", False, setter(engine, "omits_futile")),
        _check("UseNNUE", True, setter(engine, "use_network")),
        Option("EvalFile", "file", EMPTY, set_network),
        Option("More10Table", "string", "auto", set_table),
        Option("Clear Hash", "button", "", lambda _: engine.clear(), "ClearHash"),
        Option("DebugLog", "file", EMPTY, lambda path: session.output.log_to(_file_named(path))),
        *(
            _spin(name, parameter.default, (parameter.least, parameter.most), partial(set_parameter, name))
            for name, parameter in tunable_parameters().items()
        ),
    ]


def option_key(name: str) -> str:
    """Return what the spellings of an option share, in any case and spacing and with any dialect's prefix."""
    squeezed = "".join(name.lower().replace("_", " ").split())
    return squeezed[3:] if squeezed[:3] in ("usi", "uci", "ugi") else squeezed


def set_option(session: Session, name: str, value: str) -> None:
    for option in options_of(session):
        if option_key(option.name) == option_key(name):
            option.apply(value)
            return
    raise ValueError(f"unknown option {quoted(name)}")
