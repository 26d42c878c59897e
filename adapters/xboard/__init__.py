"""XBoard's protocol (CECP), as a layer over the session."""

__all__: list[str] = []
