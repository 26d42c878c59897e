"""What people read: progress, reports and PGN."""

__all__: list[str] = []
