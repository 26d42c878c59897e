"""Self-play and its records. Private: `henka train` is the interface."""

__all__: list[str] = []
