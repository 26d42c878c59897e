"""`henka report`: the result of matches that have been played, or are being played."""

__all__: list[str] = []
