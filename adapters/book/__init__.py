"""`henka book`: balanced openings, and books for the engine."""

__all__: list[str] = []
