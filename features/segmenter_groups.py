"""What does each of the CLaC segmenter's three feature groups give?"""

import sys

import crfdisc

groups = ["clac_connective", "constituent", "lexical"]
print(crfdisc.ablate(sys.argv[1], "clac", stage="segmenter", units=groups))
