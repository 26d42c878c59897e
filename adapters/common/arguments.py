"""Command-line parsing that every `henka` command shares."""

import argparse
from typing import NoReturn


class UsageError(Exception):
    """A wrong call. The command line prints it as one line and exits with status 2."""


class CommandParser(argparse.ArgumentParser):
    """An argument parser whose help ends with an example and whose errors are one line."""

    def __init__(self, command: str, description: str, example: str) -> None:
        super().__init__(
            prog=command,
            description=description,
            epilog=f"example:\n  {example}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )

    def error(self, message: str) -> NoReturn:
        raise UsageError(message)
