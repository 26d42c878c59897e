"""The match runner behind `henka match`."""

__all__: list[str] = []
