"""HTTP: the application, its routes and its guard."""

__all__: list[str] = []
