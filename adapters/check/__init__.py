"""`henka check`: any USI or UCI engine against the protocol and our rules."""

__all__: list[str] = []
