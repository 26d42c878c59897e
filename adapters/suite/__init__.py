"""`henka suite`: an engine against a file of test positions."""

__all__: list[str] = []
