"""`henka play`: a board in the browser. Everything here is private, the HTTP routes included."""

__all__: list[str] = []
