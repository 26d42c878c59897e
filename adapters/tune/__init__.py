"""`henka tune`: SPSA over an engine's spin options, played as a match between two sides of the current values."""

__all__: list[str] = []
