"""The page's host in a browser: this runs under Pyodide, in workers, with no thread and no other process."""

__all__: list[str] = []
