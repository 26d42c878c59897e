"""One game: its referee, clocks, adjudication and record."""

__all__: list[str] = []
