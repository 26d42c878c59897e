"""Which of an engine's options are tuned, from where, and within what range."""

import fnmatch
import re
from collections.abc import Mapping, Sequence

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.values import number, read_settings, whole_number
from henka.engine.searching.tuning import search_parameters
from henka.protocol.options import option_key

from .spsa import Parameter

_SPIN = re.compile(r"spin\s+default\s+(-?\d{1,18})\s+min\s+(-?\d{1,18})\s+max\s+(-?\d{1,18})")
_STEPS_IN_RANGE = 20
_LARGEST = 10**18


def choose_parameters(
    requests: Sequence[Sequence[str]], option_types: Mapping[str, str], options: Sequence[tuple[str, str]] = ()
) -> list[Parameter]:
    """`requests` are the words of each `--parameter`. With none, every search parameter of a tuning build is tuned."""
    spins = {name: found for name, declared in option_types.items() if (found := _SPIN.match(declared))}
    declared = {name: _declared(name, *map(int, found.groups())) for name, found in spins.items()}
    starts = {option_key(name): int(value) for name, value in options if re.fullmatch(r"-?\d{1,18}", value)}
    declared = {name: each._replace(start=starts.get(option_key(name), each.start)) for name, each in declared.items()}
    if not requests:
        if own := [parameter for name, parameter in declared.items() if name in search_parameters()]:
            return own
        raise UsageError("name each option with --parameter, or build Henka with HENKA_TUNING=1 to tune its search")
    chosen: dict[str, Parameter] = {}
    for pattern, *words in requests:
        names = [name for name in declared if fnmatch.fnmatchcase(option_key(name), option_key(pattern))]
        if not names:
            raise UsageError(f"--parameter {pattern}: the engine has no such spin option; it has {', '.join(declared)}")
        chosen |= {name: _adjusted(declared[name], words) for name in names}
    return list(chosen.values())


def _declared(name: str, default: int, least: int, most: int) -> Parameter:
    own = search_parameters().get(name)
    return Parameter(name, default, least, most, own.step if own else 0)


def _adjusted(parameter: Parameter, words: list[str]) -> Parameter:
    flag = f"--parameter {parameter.name}"
    given = read_settings(flag, words, optional=("start", "min", "max", "step"))
    least = whole_number(f"{flag} min=", given.get("min", str(parameter.least)), parameter.least, parameter.most)
    most = whole_number(f"{flag} max=", given.get("max", str(parameter.most)), least + 1, parameter.most)
    start = number(f"{flag} start=", given.get("start", str(max(least, min(parameter.start, most)))), least, most)
    step = parameter.step or max(1, (most - least) / _STEPS_IN_RANGE)
    return Parameter(
        parameter.name, start, least, most, number(f"{flag} step=", given.get("step", str(step)), 0.1, _LARGEST)
    )
