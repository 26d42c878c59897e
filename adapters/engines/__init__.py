"""Engines as child processes: one supervisor, and one USI and UCI client."""

__all__: list[str] = []
