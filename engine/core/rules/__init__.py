"""The dispatch to the games, and what is built directly on it."""
