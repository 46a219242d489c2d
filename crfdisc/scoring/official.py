"""Where the CoNLL-2016 scorers count differently from a one-to-one matching."""

from collections.abc import Collection, Sequence

from crfdisc.core.senses import CONLL
from crfdisc.scoring.matching import PARTIAL_THRESHOLD, Counts, Overlap
from crfdisc.scoring.units import Item


def exact_sense_counts(
    gold: Sequence[Item], system: Sequence[Item], known: Collection[str]
) -> Counts:
    """Count as `scorer.py` does. `known` holds the valid first senses of the whole gold set.

    That scorer takes a spurious relation with an unknown sense for correct, which lets F1
    pass 1. Here it is a false alarm.
    """
    last = {(item.arg1, item.arg2): item.senses[0] for item in system}
    correct = predicted = total = 0
    for item in gold:
        if item.senses[0] in CONLL:
            sense = last.get((item.arg1, item.arg2))
            total += 1
            correct += sense in item.senses
            predicted += sense in item.senses or sense in known
    wanted = {(item.arg1, item.arg2) for item in gold}
    spurious = sum((item.arg1, item.arg2) not in wanted for item in system)
    return Counts(correct, predicted + spurious, total)


def partial_counts(gold: Sequence[Item], system: Sequence[Item]) -> dict[str, Counts]:
    """Count both arguments and the sense as `partial_scorer.py` does, on an optimal alignment."""
    overlap = Overlap(gold, system)
    pairs = overlap.by_mean(PARTIAL_THRESHOLD)
    # An aligned pair with one weak argument leaves both denominators.
    weak = sum(min(overlap.both[pair]) < PARTIAL_THRESHOLD for pair in pairs)
    scored = [(i, j) for i, j in pairs if gold[i].senses[0] in CONLL]
    return {
        "both": Counts(len(pairs) - weak, len(system) - weak, len(gold) - weak),
        "full": Counts(
            sum(gold[i].senses[0] == system[j].senses[0] for i, j in scored),
            len(system) - (len(pairs) - len(scored)),
            sum(item.senses[0] in CONLL for item in gold),
        ),
    }
