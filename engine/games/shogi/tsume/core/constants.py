"""The numbers of the mating-problem solver."""

# What it knows of a position.
UNSOLVED = 0
MATED = 1
ESCAPED = 2
ESCAPED_BY_CYCLE = 3

MAX_MATE_PLIES = 2_000
# Proof numbers saturate below this, which stands for "impossible".
NO_PROOF = 1 << 28
PROOF_GROUP = 6
MAX_PROOF_BRANCHES = 1 << 18
