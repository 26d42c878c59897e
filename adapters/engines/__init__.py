"""Engines as child processes: one supervisor, one client, and an object for each protocol that it speaks."""

__all__: list[str] = []
