"""Everything that faces another program or a person. The commands and the names below are public."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .entrants.searcher import EngineError, EngineSearcher, open_engine

__all__ = ["EngineError", "EngineSearcher", "open_engine"]


def __getattr__(name: str) -> object:
    """The engine process passes through this package, and must not pay for these."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .entrants import searcher

    return getattr(searcher, name)
