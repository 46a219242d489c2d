"""Does CLaC's segmenter gain from knowing that a semicolon or colon lies before the connective?"""

import sys

import crfdisc
from crfdisc.features import Constituent


def beyond_a_break(c: Constituent) -> str:
    start, end = sorted((c.node.start, c.connective.start))
    return "yes" if {";", ":", "\u2014"} & set(c.document.words[start:end]) else "no"


recipe = {"extends": "clac", "segmenter": {"add_features": ["beyond_a_break * side"]}}
print(crfdisc.ablate(sys.argv[1], recipe, units=["beyond_a_break"], features=[beyond_a_break]))
