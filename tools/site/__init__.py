"""`make site`: the board as static files, which run Henka under Pyodide."""
