"""PGN, USI lines and the games of a match: the formats that hold every game."""
