"""The network's shape, but for the features, which are each game's own."""

# Every position has this one.
BIAS_FEATURE = 0
# A position has fewer than 128 pieces, each with at most five features.
MAX_ACTIVE_FEATURES = 5 * 128 + 32

# A feature has a multiple of WIDTH_STEP weights. A hidden unit is fully on at UNIT, and its square at SQUARED_UNIT.
WIDTH_STEP = 64
MAX_WIDTH = 256
UNIT = 1024
SQUARED_UNIT = 4096
# A game chooses for each position one of so many sets of output weights.
OUTPUT_BUCKETS = 8

# A position's volatility tells how far a short search's score lies from its evaluation on average: LEAST_SWING
# centipawns at 0, and twice as far for every STEPS_PER_DOUBLING. The search's margins are given for USUAL_VOLATILITY.
LEAST_SWING = 40
STEPS_PER_DOUBLING = 6
USUAL_VOLATILITY = 16
MAX_VOLATILITY = 31
# A network's own guess, in 64ths of a step, adds to one that needs no network: the larger a lead, the more it swings.
LEVEL_VOLATILITY = 13
VOLATILE_LEAD = 3000
LEAD_PER_STEP = 200

# In self-play, a lead of this many centipawns wins about 73% of the games.
CHANCE_SCALE = 1200.0
# In a file of games, the ending of one that was stopped at a large lead.
STOPPED_AT_LEAD = 4
# The trainer compares a move with this many others, unless one side leads by more than DECISIVE_LEAD.
RIVALS = 3
DECISIVE_LEAD = 2000
