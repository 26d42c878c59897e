"""A match's folder."""

__all__: list[str] = []
