"""What each part of the default recipe gives, in cross-validation and on dev.

python benchmarks/default_parts.py GUM

Each of three models trains on two thirds of the training documents. It is scored on the other
third and on dev, and the counts are pooled.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import crfdisc
from crfdisc import Annotation
from crfdisc.core.progress import silent
from crfdisc.pipeline.fitting import Trainer
from crfdisc.pipeline.model import bundled_syntax
from crfdisc.pipeline.preparation import prepare
from crfdisc.pipeline.recipe import load_recipe
from crfdisc.pipeline.stages import Stages
from crfdisc.scoring.matching import Counts
from crfdisc.scoring.scores import Score
from crfdisc.stages.connectives import gold_connectives
from crfdisc.studies.ablation import cross_validation

Corpus = Sequence[Annotation]
MEASURES = [("explicit", "connective"), ("explicit", "both"), ("explicit", "full"), ("all", "full")]


def variants(corpus: Corpus, reparsed: Corpus) -> Iterator[tuple[str, Stages]]:
    recipe = load_recipe("default")
    whole = Trainer(recipe, {}).fit(corpus, reparsed)
    yield "the whole recipe", whole
    for stage in ("ranker", "antecedent", "trimmer", "clauses"):
        yield f"without `[{stage}]`", replace(whole, **{stage: None})
    plain = {k: replace(x, features=x.features.without_vectors()) for k, x in recipe.stages.items()}
    yield "without word vectors", Trainer(replace(recipe, stages=plain), {}).fit(corpus, reparsed)
    yield "without `reparse`", Trainer(recipe, {}).fit(corpus)


def counts(stages: Stages, corpus: Corpus) -> list[list[Counts]]:
    found = (
        Annotation(d, stages.relations(d, stages.find(d, non_explicit=True)))
        for d in (gold.document for gold in corpus)
    )
    scores = crfdisc.evaluate(corpus, found)
    return [list(scores.counts(*measure).values()) for measure in MEASURES]


def judged_cuts(stages: Stages, corpus: Corpus) -> Iterator[str]:
    """Judge each argument pair that the trimmer changes, given gold connectives."""
    for gold in corpus:
        pairs = list(gold_connectives(gold))
        chosen = stages.choose([stages.propose(connective) for connective, _ in pairs])
        for (_, relation), before in zip(pairs, chosen, strict=True):
            if (
                before
                and stages.trimmer
                and (after := stages.trimmer.predict(before)) is not before
            ):
                lost = {*before.arg1, *before.arg2} - {*after.arg1, *after.arg2}
                cut = {index for index in lost if gold.document.is_word[index]}
                if cut and cut.isdisjoint(relation.arg1.indices + relation.arg2.indices):
                    yield "outside the gold arguments"
                elif cut:
                    yield (
                        "kept by GDTB, but an RST attribution"
                        if cut <= gold.attributions
                        else "wrong"
                    )


def main(gum: str) -> None:
    recipe = load_recipe("default")
    corpus, reparsed = prepare(crfdisc.read(gum, split="train"), recipe, bundled_syntax, silent)
    dev, dev_reparsed = prepare(
        crfdisc.read(gum, split="dev"), recipe, bundled_syntax, silent, noise=0
    )
    pooled: dict[str, dict[tuple[str, int], list[Counts]]] = defaultdict(lambda: defaultdict(list))
    cuts: Counter[str] = Counter()
    rounds = zip(cross_validation(corpus, 3), cross_validation(reparsed, 3), strict=True)
    for (seen, held), (seen_reparsed, held_reparsed) in rounds:
        tests = {
            "folds": held,
            "dev": dev,
            "folds, reparsed": held_reparsed,
            "dev, reparsed": dev_reparsed,
        }
        for name, stages in variants(seen, seen_reparsed):
            for test, documents in tests.items():
                for number, found in enumerate(counts(stages, documents)):
                    pooled[name][test, number] += found
            if name == "the whole recipe":
                cuts.update(judged_cuts(stages, held))
    print(f"| variant | {' | '.join(tests)} |\n|" + " --- |" * 5)
    for name, results in pooled.items():
        cells = (
            " / ".join(
                f"{100 * Score.total(results[test, n]).f1:.1f}" for n in range(len(MEASURES))
            )
            for test in tests
        )
        print(f"| {name} | {' | '.join(cells)} |")
    print(f"\nThe trimmer's cuts in the held-out folds: {dict(cuts)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
