"""The alpha-beta search of one thread."""
