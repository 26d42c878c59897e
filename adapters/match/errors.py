"""What can go wrong in a match."""


class MatchError(Exception):
    """The match cannot go on. The command prints the message and exits with status 1."""


class EngineFaultError(Exception):
    """An engine misbehaved, which loses it the game. `reason` is the one that the record gives."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason
        self.detail = detail


class AbortedError(Exception):
    """The match is shutting down, so no more processes may start."""


def describe_os_error(error: OSError) -> str:
    return ": ".join(map(str, filter(None, (error.filename, error.strerror or error))))
