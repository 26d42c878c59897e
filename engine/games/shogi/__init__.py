"""Standard shogi, and all that Bario Shogi inherits from it."""
