"""One engine outside a match: its flags, its start, and its searches."""

__all__: list[str] = []
