"""What every stage does with its output."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.locks import InUseError, hold_lock
from henka.adapters.common.progress import write_lines


def say(line: str) -> None:
    write_lines(sys.stderr, [line])


def report(line: str) -> None:
    write_lines(sys.stdout, [line])


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep a second run from writing the same file. The lock is beside it, since the file may be replaced."""
    with contextlib.ExitStack() as cleanup:
        try:
            if path.is_dir():
                raise UsageError(f"cannot write {path}: it is a folder")
            cleanup.enter_context(hold_lock(path.with_name(f".{path.name}.lock")))
        except InUseError:
            raise UsageError(f"{path} is in use by another henka train") from None
        except OSError as error:
            cause = f"{path.parent} is not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise UsageError(f"cannot write {path}: {cause}") from None
        yield
