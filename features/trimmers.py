"""What does CLaC's trimmer give, against gold that leaves attributions out?"""

import sys

import crfdisc

train, dev = (crfdisc.read(sys.argv[1], split=split) for split in ("train", "dev"))
trimmers = {"phrases": {}, "every constituent": {"phrases_only": False}, "no trimmer": False}
scores = {}
for name, trimmer in trimmers.items():
    parser = crfdisc.train(train, {"extends": "clac", "trimmer": trimmer}, explicit_only=True)
    scores[name] = crfdisc.evaluate(dev, parser, derived=True)
print(crfdisc.compare(scores))
