"""XBoard takes any line that holds certain words for a shell's report that the engine could not start, and drops it."""

_SYNONYMS = {
    "No such file or directory": "it does not exist",
    "No such file": "Missing file",
    "No remote directory": "Missing remote directory",
    "Permission denied": "access is refused",
    "not found": "missing",
    "unknown host": "unfamiliar host",
    "can't alloc": "cannot alloc",
}


def harmless(line: str) -> str:
    """Reword a line that may quote the system or the user."""
    for fatal, synonym in _SYNONYMS.items():
        line = line.replace(fatal, synonym)
    return line
