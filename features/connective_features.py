"""Are all ten connective features better than Pitler's six?"""

import sys

import crfdisc

print(crfdisc.ablate(sys.argv[1], "clac", stage="connectives", mode="only", units=["pitler"]))
