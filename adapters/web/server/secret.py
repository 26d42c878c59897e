"""The secret in the page's address. It is kept, so that a tab and a bookmark outlive a restart."""

import contextlib
import json
import re
import secrets

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.journal import parse_entry
from henka.engine.system import data_directory, write_atomically

_FORMAT = 1
_SHAPE = re.compile(r"[0-9a-f]{32}")


def new_secret() -> str:
    return secrets.token_hex(16)


def kept_secret() -> str:
    """Raise OSError if it cannot be kept."""
    path = data_directory() / "private" / "secret.json"
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with contextlib.suppress(FileExistsError):  # another `henka play` was quicker
            write_atomically(path, json.dumps({"format": _FORMAT, "secret": new_secret()}).encode(), replace=False)
        path.chmod(0o600)
    kept = parse_entry(path.read_bytes()) or {}
    if kept.get("format") != _FORMAT or not _SHAPE.fullmatch(secret := str(kept.get("secret"))):
        raise UsageError(f"{path} is damaged, or a newer Henka's; delete it, and the board gets a new address")
    return secret
