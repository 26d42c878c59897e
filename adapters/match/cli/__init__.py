"""The command line of `henka match`."""

__all__: list[str] = []
