"""Builds the wheels, the Windows zip and the source archive into dist/."""

import argparse
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .toolchain import CHECKOUT, BuildError
from .wheels import TARGETS, build_sdist, build_wheel
from .windows_zip import build_zip

ITEMS: dict[str, Callable[[], Path]] = {name: partial(build_wheel, name) for name in TARGETS}
ITEMS |= {"zip": build_zip, "sdist": build_sdist}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.dist", description=__doc__)
    parser.add_argument("items", nargs="*", metavar="ITEM", help=f"any of {', '.join(ITEMS)} (default: all)")
    items = parser.parse_args().items or list(ITEMS)
    if unknown := set(items) - set(ITEMS):
        parser.error(f"cannot build {min(unknown)!r}: choose from {', '.join(ITEMS)}")
    (CHECKOUT / "dist").mkdir(exist_ok=True)
    try:
        for item in items:
            print(shutil.copy(ITEMS[item](), CHECKOUT / "dist"), flush=True)
    except BuildError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
