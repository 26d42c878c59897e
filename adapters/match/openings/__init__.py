"""Where games start."""

__all__: list[str] = []
