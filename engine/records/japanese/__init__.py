"""KIF, KI2 and CSA: the formats of Japanese programs, which hold shogi alone."""
