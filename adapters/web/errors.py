"""What the page is told when a request cannot be met."""


class RequestError(Exception):
    """Its text is one line, which the page shows."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status
