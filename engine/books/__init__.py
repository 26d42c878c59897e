"""Balanced openings for matches, and the books from which the engine plays."""

__all__: list[str] = []
