"""Builds the wheels, the Windows zip, the source archive and the site into dist/."""

import argparse
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tools.site.assembly import build_site

from .toolchain import CHECKOUT, BuildError
from .wheels import TARGETS, build_sdist, build_wheel
from .windows_zip import build_zip

ITEMS: dict[str, Callable[[], Path]] = {name: partial(build_wheel, name) for name in TARGETS}
ITEMS |= {"zip": build_zip, "sdist": build_sdist, "site": build_site}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.dist", description=__doc__)
    parser.add_argument("items", nargs="*", metavar="ITEM", help=f"any of {', '.join(ITEMS)} (default: all)")
    items = parser.parse_args().items or list(ITEMS)
    if unknown := set(items) - set(ITEMS):
        parser.error(f"cannot build {min(unknown)!r}: choose from {', '.join(ITEMS)}")
    (CHECKOUT / "dist").mkdir(exist_ok=True)
    try:
        for item in items:
            built = ITEMS[item]()
            print(built if built.is_dir() else shutil.copy(built, CHECKOUT / "dist"), flush=True)
    except BuildError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
