"""The kept games, and records on their way into and out of the page."""

__all__: list[str] = []
