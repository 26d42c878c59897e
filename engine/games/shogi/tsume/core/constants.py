"""The numbers of the mating-problem solver."""

# What is known of a position. A slot of the table with status 0 is empty.
UNSOLVED = 1
MATED = 2
ESCAPED = 3
ESCAPED_BY_CYCLE = 4
# Only in the table: the marks of escapes.py and of lines.py, and a slot that may be used again.
ASSUMED = 5
TRACED = 6
SUPERSEDED = 7
# Only in a branch: the table does not know it, or it is delayed until the branch before it has failed.
UNSEEN = 8
DELAYED = 9

MAX_MATE_PLIES = 4_000
# As a bound, no bound; as the length of an escape, for ever; as a ply, none.
UNBOUNDED = 32_000
# Proof and disproof numbers saturate below this, which stands for "impossible".
NO_PROOF = 1 << 30

# The most that a branch adds to the opponent's number, unless it is the greatest. Declined promotions and drops of
# sliders mostly transpose into one another, so they add little.
BRANCH_CAP = 2_000
TRANSPOSING_CAP = 5
DELAYED_BRANCH_COST = 2

# First proof numbers, for a check...
PROOF_PER_FLIGHT = 6
PROOF_PER_CAPTURE_OF_CHECKER = 3
PROOF_PER_BLOCK = 6
PROOF_FOR_SACRIFICE = 14
PROOF_FOR_DECLINED_PROMOTION = 20
# ...and for a defence. A foothold is a square beside the king that the attacker covers.
PROOF_AFTER_DEFENCE = 8
PROOF_PER_OPEN_SQUARE = 3
PROOF_PER_FOOTHOLD = -3
PROOF_FOR_LOST_PIECE = 12
PROOF_FOR_EMPTY_HAND = 3
LEAST_PROOF_AFTER_DEFENCE = 3
# First disproof numbers.
DISPROOF_AFTER_CHECK = 16
DISPROOF_FOR_WON_PIECE = 5
DISPROOF_AFTER_DEFENCE = 6
DISPROOF_PER_CHECK = 2
DISPROOF_PER_FOOTHOLD = 1

MAX_PROOF_BRANCHES = 1 << 18
MAX_PENDING_ESCAPES = 1 << 16
PATH_BUCKETS = 1 << 12

FIRST_TABLE_SLOTS = 1 << 16
TABLE_GROWTH = 8
# Slots past the last home, so that probing need not wrap around.
TABLE_TAIL = 1 << 9
MAX_EFFORT = 65_535
EFFORT_SAMPLES = 1 << 14

# What one tracing of the line may spend on choosing among equally long defences.
TIE_NODES = 1_000

NODES_PER_CLOCK_CHECK = 1 << 6
NODES_PER_POLL = 1 << 13
SLOTS_PER_POLL = 1 << 17
