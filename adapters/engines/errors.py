"""What can go wrong with an engine process."""


class EngineFaultError(Exception):
    """An engine misbehaved, which loses it the game. `reason` is the one that the record gives."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason
        self.detail = detail


class AbortedError(Exception):
    """The match is shutting down, so no more processes may start."""
