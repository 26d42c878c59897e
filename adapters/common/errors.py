"""Failures that end a command."""


class CommandError(Exception):
    """A command cannot go on. It prints the message and exits with status 1."""


def describe_os_error(error: OSError) -> str:
    return ": ".join(map(str, filter(None, (error.filename, error.strerror or error))))
