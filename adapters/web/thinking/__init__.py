"""What the page asks of the engine: moves, analysis and the tablebase."""

__all__: list[str] = []
