"""The protocols, from the manager's side. All that differs between them is here; other code asks the `Dialect`."""

from .base import Dialect
from .uci import Uci
from .ugi import Ugi
from .usi import Usi
from .xboard import Xboard

__all__ = ["DEFAULT_PROTOCOL", "DIALECTS", "Dialect"]

DIALECTS: dict[str, type[Dialect]] = {dialect.name: dialect for dialect in (Usi, Uci, Ugi, Xboard)}
DEFAULT_PROTOCOL = Usi.name
