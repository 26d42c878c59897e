"""The programs that play: finding, building and starting them."""

__all__: list[str] = []
