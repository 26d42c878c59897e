"""The search parameters that a tuning build lets its user change."""

from ..core import is_tuning_build, tune_parameter
from ..core.search import parameters
from ..core.search.parameters import Parameter

__all__: list[str] = []


def search_parameters() -> dict[str, Parameter]:
    return parameters.parameters()


def tunable_parameters() -> dict[str, Parameter]:
    """Return none for a release, whose core has them as literals."""
    return search_parameters() if is_tuning_build() else {}


def set_parameter(name: str, value: int) -> None:
    """Change one for every search of this process."""
    known = tunable_parameters()
    if name not in known or not known[name].least <= value <= known[name].most:
        raise ValueError(f"{name} cannot be {value}")
    setattr(parameters, name, value)
    tune_parameter(list(known).index(name), value)
