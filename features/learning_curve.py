"""How do CLaC's arguments improve with more training documents?"""

import sys

import crfdisc

train, dev = (crfdisc.read(sys.argv[1], split=split) for split in ("train", "dev"))
scores = {}
for step in (1, 2, 4, 8):
    documents = train[::step]
    parser = crfdisc.train(documents, "clac", explicit_only=True)
    scores[f"{len(documents)} documents"] = crfdisc.evaluate(dev, parser)
print(crfdisc.compare(scores))
