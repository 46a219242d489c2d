"""What does each of the CLaC segmenter's twenty features give?"""

import sys

import crfdisc

print(crfdisc.ablate(sys.argv[1], "clac", stage="segmenter"))
