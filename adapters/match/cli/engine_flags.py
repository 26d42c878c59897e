"""Reading `--engine` and `--each`."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.system import split_command
from henka.adapters.common.values import check_key, choice, number, split_setting, whole_number
from henka.adapters.engines.dialects import DEFAULT_PROTOCOL, DIALECTS
from henka.adapters.match.game.clock import Limit
from henka.adapters.match.settings import EngineSettings
from henka.protocol.options import option_key

DEFAULT_TIME_CONTROL = "2+0.05"
LIMIT_KEYS = ("tc", "byoyomi", "st", "depth", "nodes")
KEYS = ("cmd", "name", "dir", "proto", "git", "args", "arg", "initstr", "restart", "ponder", "timemargin", *LIMIT_KEYS)
ALIASES = {"command": "cmd", "protocol": "proto", "plies": "depth"}
# An engine's own setting displaces those of `--each` that cannot stand beside it.
RIVALS = {"st": ("tc", "byoyomi"), "tc": ("st",), "byoyomi": ("st",), "cmd": ("git",), "git": ("cmd",)}
_SECONDS = r"(?:\d{1,9}(?:\.\d*)?|\.\d+)"
_TIME_CONTROL = re.compile(rf"(?:(\d{{1,9}})/)?(?:(\d{{1,6}}):)?({_SECONDS})s?(?:\+({_SECONDS})s?)?")


@dataclass
class _Words:
    """The words that follow one flag."""

    values: dict[str, str] = field(default_factory=dict)
    options: dict[str, str] = field(default_factory=dict)
    arguments: list[str] = field(default_factory=list)


def read_engines(engines: Sequence[Sequence[str]], each: Sequence[str], margin: str) -> tuple[EngineSettings, ...]:
    if len(engines) == 1:
        raise UsageError("a match needs a second --engine; `--engine name=henka` adds this Henka")
    shared = _read_words("--each", each)
    shared.values.setdefault("timemargin", margin)
    merged = [_merge(shared, _read_words("--engine", words)) for words in engines or ([], [])]
    return _name_apart([_engine(words) for words in merged])


def refuse_conflicts(engines: Sequence[Sequence[str]], each: Sequence[str]) -> None:
    """Where both give a setting, fastchess lets `-each` win and we let the engine, so neither may be assumed."""
    shared = _read_words("-each", each)
    shared_options = {option_key(name): value for name, value in shared.options.items()}
    for words in engines:
        own = _read_words("-engine", words)
        clashes = [key for key, value in own.values.items() if shared.values.get(key, value) != value]
        clashes += [
            key for key in own.values for rival in RIVALS.get(key, ()) if shared.values.get(rival, "inf") != "inf"
        ]
        clashes += [
            f"option.{name}"
            for name, value in own.options.items()
            if shared_options.get(option_key(name), value) != value
        ]
        clashes += ["args"] if own.arguments and shared.arguments not in ([], own.arguments) else []
        if clashes:
            raise UsageError(
                f"an engine's {clashes[0]}= conflicts with -each, which wins in fastchess; "
                "give the setting once, or write --each, with two dashes, to let the engine's own win"
            )


def _read_words(flag: str, words: Sequence[str]) -> _Words:
    read = _Words()
    for word in words:
        key, value = split_setting(flag, "ponder=on" if word == "ponder" else word)  # as cutechess has it
        key = ALIASES.get(key, key)
        if key.startswith("option."):
            name = key.removeprefix("option.").strip()
            if not name or "\n" in word or "\r" in word:
                raise UsageError(f"{flag}: {word!r} must be option.NAME=VALUE on one line")
            read.options[name] = value
            continue
        check_key(flag, key, (*KEYS, "option.NAME"))
        if key == "arg":
            read.arguments.append(value)
        elif key == "args":
            read.arguments += _split_words(key, value)
        elif value.strip():
            read.values[key] = value
        else:
            raise UsageError(f"{flag}: {key}= is empty")
    return read


def _merge(shared: _Words, own: _Words) -> _Words:
    displaced = {rival for key in own.values for rival in RIVALS.get(key, ())}
    own_options = {option_key(name) for name in own.options}
    return _Words(
        {key: value for key, value in shared.values.items() if key not in displaced} | own.values,
        {name: value for name, value in shared.options.items() if option_key(name) not in own_options} | own.options,
        own.arguments or shared.arguments,
    )


def _engine(words: _Words) -> EngineSettings:
    values = words.values
    given = {key for key, value in values.items() if (key, value) != ("tc", "inf")}
    for key, rivals in RIVALS.items():
        for rival in rivals:
            if key in given and rival in given:
                raise UsageError(f"an engine takes {key}= or {rival}=, not both")
    directory = os.path.expanduser(values["dir"]) if "dir" in values else None
    if directory and not os.path.isdir(directory):
        raise UsageError(f"dir={directory!r} is not a folder")
    return EngineSettings(
        name=values.get("name", ""),
        limit=_limit(values),
        command=read_command(values["cmd"], directory) if "cmd" in values else (),
        arguments=tuple(words.arguments),
        revision=values.get("git"),
        directory=directory,
        protocol=choice("proto=", values.get("proto", DEFAULT_PROTOCOL), DIALECTS),
        options=tuple(words.options.items()),
        init_lines=tuple(values.get("initstr", "").replace("\\n", "\n").splitlines()),
        restart=choice("restart=", values.get("restart", "auto"), ("auto", "on", "off")) == "on",
        ponders=choice("ponder=", values.get("ponder", "off"), ("on", "off", "true", "false")) in ("on", "true"),
    )


def read_command(text: str, directory: str | None) -> tuple[str, ...]:
    # Other runners take `cmd=` as one path, spaces and all.
    whole_path = os.path.isfile(os.path.join(directory or "", text))
    program, *arguments = [text] if whole_path else _split_words("cmd", text)
    if not program:
        raise UsageError("cmd= names no program")
    return (os.path.expanduser(program), *arguments)


def _split_words(key: str, text: str) -> list[str]:
    try:
        return split_command(text)
    except ValueError as error:
        raise UsageError(f"{key}={text!r} cannot be split: {str(error).lower()}") from None


def _limit(values: dict[str, str]) -> Limit:
    time_control = values.get("tc", "inf" if any(key in values for key in LIMIT_KEYS) else DEFAULT_TIME_CONTROL)
    limit = replace(
        _time_control(time_control),
        byoyomi=number("byoyomi=", values.get("byoyomi", "0")),
        per_move=number("st=", values["st"], least=0.001) if "st" in values else 0.0,
        depth=whole_number("depth=", values["depth"], least=1) if "depth" in values else 0,
        nodes=whole_number("nodes=", values["nodes"], least=1) if "nodes" in values else 0,
        margin=number("timemargin", values["timemargin"]) / 1000,
    )
    if limit.byoyomi and limit.increment:
        raise UsageError("an engine takes byoyomi= or an increment in tc=, not both")
    if not (limit.has_clock or limit.per_move or limit.depth or limit.nodes):
        raise UsageError(f"tc={time_control} sets no limit; give some time, or add byoyomi=, depth= or nodes=")
    return limit


def _time_control(text: str) -> Limit:
    if text in ("inf", "infinite"):
        return Limit()
    found = _TIME_CONTROL.fullmatch(text.strip())
    if not found:
        raise UsageError(f"tc={text!r} is not [MOVES/]SECONDS[+INCREMENT], like 10+0.1, 40/60 or 1:30+1")
    moves, minutes, seconds, increment = found.groups("0")
    return Limit(base=60 * int(minutes) + float(seconds), increment=float(increment), moves=int(moves))


def _name_apart(engines: list[EngineSettings]) -> tuple[EngineSettings, ...]:
    """Give every engine a name of its own, since the records tell engines apart by name alone."""
    taken = [engine.name for engine in engines if engine.name]
    for name in taken:
        if taken.count(name) > 1:
            raise UsageError(f"two engines are named {name!r}; give each its own name=")
    named = []
    for engine in engines:
        name = engine.name
        if not name:
            name = stem = os.path.basename(engine.command[0]) if engine.command else engine.revision or "henka"
            copies = 1
            while name in taken:
                copies += 1
                name = f"{stem}-{copies}"
            taken.append(name)
        named.append(replace(engine, name=name))
    return tuple(named)
