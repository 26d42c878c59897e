"""What Bario Shogi adds to shogi, whose position type it shares."""
