"""The mating-problem solver of the shogi games."""
