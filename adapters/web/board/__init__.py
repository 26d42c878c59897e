"""Games, positions and moves in the page's terms, since the page holds no rules."""

__all__: list[str] = []
