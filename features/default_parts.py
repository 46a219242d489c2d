"""What do the default recipe's two rankers give its arguments?"""

import sys

import crfdisc

train, dev = (crfdisc.read(sys.argv[1], split=split) for split in ("train", "dev"))
quick = {"extends": "default", "training": {"reparse": False, "calibrate": False}, "trimmer": False}
recipes = {"both rankers": quick} | {
    f"no {x}": quick | {x: False} for x in ("ranker", "antecedent")
}
scores = {
    name: crfdisc.evaluate(dev, crfdisc.train(train, recipe, explicit_only=True))
    for name, recipe in recipes.items()
}
print(crfdisc.compare(scores))
