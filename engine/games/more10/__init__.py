"""MORE10, and its solution."""
