"""Whether an engine may play the same opening in two ways."""

import re
from collections.abc import Mapping

from henka.adapters.match.settings import EngineSettings
from henka.protocol.options import option_key

_DEFAULT = re.compile(r"\bdefault\s+(\S+)")
_MOST = re.compile(r"\bmax\s+(\S+)")


def can_vary(engine: EngineSettings, option_types: Mapping[str, str]) -> bool:
    """Look for a clock, a book, a skill level or a second thread, in the settings and in what the engine declares."""
    declared = {option_key(name): text for name, text in option_types.items()}
    values = {key: found[1] for key, text in declared.items() if (found := _DEFAULT.search(text))}
    values |= {option_key(name): value for name, value in engine.options}
    full_skill = _MOST.search(declared.get("skilllevel", ""))
    return bool(
        engine.limit.has_clock
        or engine.limit.per_move
        or engine.ponders
        or any(values.get(key, "").lower() in ("true", "1") for key in ("ownbook", "limitstrength"))
        or (full_skill and values.get("skilllevel", full_skill[1]) != full_skill[1])
        or any(values.get(key, "1") != "1" for key in ("threads", "cores"))
    )
