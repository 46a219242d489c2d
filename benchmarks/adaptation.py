"""What adapting gives on BioDRB, what it costs on GUM, and how long it takes.

python benchmarks/adaptation.py BIODRB GUM
"""

import logging
import sys
import time

import crfdisc

ONE_IN = 6  # of GUM's dev documents is adapted on


def figures(scores: crfdisc.Scores) -> str:
    return " / ".join(
        f"{100 * scores['explicit', x].f1:.1f}" for x in ("connective", "both", "full")
    )


def main(biodrb: str, gum: str) -> None:
    logging.disable(logging.WARNING)
    corpus, shipped = crfdisc.read(biodrb), crfdisc.load()
    texts = [crfdisc.Document(gold.document.id, gold.document.text) for gold in corpus]
    start = time.process_time()
    print("shipped:", figures(crfdisc.evaluate(corpus, list(shipped.pipe(texts)))))
    middle = time.process_time()
    crfdisc.adapt(corpus, cross_validate=False)
    ratio = (time.process_time() - middle) / (middle - start)
    print(f"adapting takes {ratio:.1f} times as long as segmenting")
    makers = {
        "adapted on the other three": lambda rest: crfdisc.adapt(rest, cross_validate=False),
        "trained from nothing on them": lambda rest: crfdisc.train(rest, explicit_only=True),
    }
    for name, make in makers.items():
        found = [make(corpus[:n] + corpus[n + 1 :])(text) for n, text in enumerate(texts)]
        print(f"{name}:", figures(crfdisc.evaluate(corpus, found)), flush=True)
    dev = crfdisc.read(gum, split="dev")
    before = list(shipped.pipe(dev, trim=False))
    for n in range(0, len(dev), ONE_IN):
        rest, adapted = dev[:n] + dev[n + 1 :], crfdisc.adapt([dev[n]], cross_validate=False)
        scores = (
            crfdisc.evaluate(rest, before[:n] + before[n + 1 :]),
            crfdisc.evaluate(rest, adapted),
        )
        print(f"{dev[n].document.id}:", " to ".join(map(figures, scores)), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
