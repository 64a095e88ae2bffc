"""How long people take to end a round, mix the bag and deal. All are assumed: none was timed at a table."""

# After a press, making the move and showing the pieces take this long, before anybody can mix the bag.
ENDING_MS = 1000
# Mixing the bag takes this long or more.
MIXING_MS = 2500
# A deal to a few is most easily taken for a draw, and their bag is mixed a little sooner.
BRISK_MS = 2200
# Where a doubt costs a question only seldom, the table allows for quicker hands.
HASTY_MS = 1500
# A dealer sets down a piece every DEALING_MS, and a slow one takes SLOW_MS at most.
DEALING_MS = 1200
SLOW_MS = 3500
# A lone piece that stands for longer than a slow dealer pauses may have been left from the last round.
PAUSE_MS = 4500
