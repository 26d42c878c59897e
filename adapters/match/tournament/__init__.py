"""Many games: who plays whom, when, and on which machine."""

__all__: list[str] = []
