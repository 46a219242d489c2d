"""Train each recipe's explicit stages, and compare its arguments with the first recipe's."""

import sys
from pathlib import Path

import crfdisc

corpus, *recipes = sys.argv[1:]
train, dev = crfdisc.read(corpus, split="train"), crfdisc.read(corpus, split="dev")
scores = {
    Path(recipe).stem: crfdisc.evaluate(dev, crfdisc.train(train, recipe, explicit_only=True))
    for recipe in recipes
}
print(crfdisc.compare(scores))
