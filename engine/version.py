import os

__version__ = "0.3.0"

# A build from a checkout writes its commit here, with "-dirty" after it if it holds further changes.
COMMIT_FILE = "commit.txt"


def built_commit() -> tuple[str | None, bool]:
    """Return the commit, if this was built from one, and whether it holds further changes."""
    try:
        with open(os.path.join(os.path.dirname(__file__), COMMIT_FILE), encoding="ascii", errors="ignore") as file:
            commit, _, changes = file.read().strip().partition("-")
    except OSError:
        return None, False
    return commit or None, bool(changes)


def full_name() -> str:
    commit, is_dirty = built_commit()
    return f"Henka {__version__}" + (f" ({commit[:7]}{'-dirty' * is_dirty})" if commit else "")
