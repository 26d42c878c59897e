"""What can go wrong with an engine process."""


class EngineFaultError(Exception):
    """An engine misbehaved. In a match that loses it the game, for this `reason`."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason
        self.detail = detail


class AbortedError(Exception):
    """The supervisor is shutting down, so no more processes may start."""
