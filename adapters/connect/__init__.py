"""`henka connect`: an engine as a client of a CSA server."""

__all__: list[str] = []
