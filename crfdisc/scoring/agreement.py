"""How far two annotators of the same texts agree."""

from collections import Counter

from crfdisc.scoring.scores import Scores


def agreement(scores: Scores) -> dict[str, float | None]:
    """Compare the senses of the relations that both marked: by connective, or else by arguments."""
    pairs = []
    for scopes in scores.documents.values():
        for scope, measure in (("explicit", "connective"), ("non-explicit", "both")):
            first, second, edges, _ = scopes[scope]
            pairs += [(first[i].senses[0], second[j].senses[0]) for i, j in edges[measure]]
    if not pairs:
        return {"shared": 0, "same_sense": None, "kappa": None}
    same = sum(a == b for a, b in pairs) / len(pairs)
    ours, theirs = (Counter(side) for side in zip(*pairs, strict=True))
    by_chance = sum(ours[sense] * theirs[sense] for sense in ours) / len(pairs) ** 2
    kappa = (same - by_chance) / (1 - by_chance) if by_chance < 1 else None
    return {"shared": len(pairs), "same_sense": same, "kappa": kappa}
