"""Error analysis: mistakes on explicit relations sorted into kinds, and scores by subset."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from crfdisc.core.annotation import Extent, Record
from crfdisc.core.connectives import head_of
from crfdisc.core.document import Document
from crfdisc.core.relation import tokens_within
from crfdisc.scoring.matching import Counts
from crfdisc.scoring.scorer import Gold
from crfdisc.scoring.scores import Score, Scores
from crfdisc.scoring.units import Item, Units

Facet = Literal["genre", "connective", "position"]
SAME, PREVIOUS, FURTHER = "same sentence", "previous sentence", "further back"


class Mistake(NamedTuple):
    document: str
    gold: Record | None
    system: Record | None


def mistakes(scores: Scores, gold: Mapping[str, Gold]) -> dict[str, list[Mistake]]:
    """Sort each wrong, missed or spurious explicit relation into one kind, commonest first."""
    kinds = defaultdict(list)
    for name, scopes in scores.documents.items():
        truth, output, edges, _ = scopes["explicit"]
        document, pairs = gold.get(name, Gold(())).document, dict(edges["connective"])
        for i, item in enumerate(truth):
            found = output[pairs[i]] if i in pairs else None
            if kind := _kind(item, found, document) if found else "connective missed":
                kinds[kind].append(Mistake(name, item.record, found.record if found else None))
        for j in sorted(set(range(len(output))) - set(pairs.values())):
            kinds["connective spurious"].append(Mistake(name, None, output[j].record))
    return dict(sorted(kinds.items(), key=lambda kind: -len(kind[1])))


def summary(scores: Scores, gold: Mapping[str, Gold], examples: int = 3) -> dict[str, Any]:
    """Count each kind of mistake, with examples spread over the corpus."""

    def shown(record: Record | None, document: Document | None) -> dict[str, str] | None:
        if record is None:
            return None
        texts = (_text(extent, document) for extent in record.extents)
        return dict(
            zip(
                ("connective", "arg1", "arg2", "sense"),
                [*texts, "; ".join(record.senses)],
                strict=True,
            )
        )

    return {
        kind: {
            "count": len(found),
            "examples": [
                {"document": name}
                | {
                    side: shown(x, gold.get(name, Gold(())).document)
                    for side, x in (("gold", wanted), ("system", given))
                }
                for name, wanted, given in found[:: -(-len(found) // examples)]
            ],
        }
        for kind, found in mistakes(scores, gold).items()
    }


def _text(extent: Extent, document: Document | None) -> str:
    if extent.text or document is None:
        return extent.text or f"tokens {list(extent.indices)}"
    return " ".join(document.tokens[n].text for n in extent.indices if n < len(document.tokens))


def _kind(gold: Item, found: Item, document: Document | None) -> str | None:
    wanted, given = position(gold, document), position(found, document)
    if gold.arg1 != found.arg1 and (wanted == SAME) != (given == SAME):
        return "Arg1 in the same sentence or earlier, wrongly chosen"
    if wanted != SAME and gold.arg1.isdisjoint(found.arg1):
        return "Arg1 in the wrong earlier sentence"
    if gold.arg1 != found.arg1 and gold.arg2 != found.arg2:
        return "both arguments wrong"
    if gold.arg1 != found.arg1:
        return f"Arg1 {_fault(gold.arg1, found.arg1)}"
    if gold.arg2 != found.arg2:
        return f"Arg2 {_fault(gold.arg2, found.arg2)}"
    return None if found.senses[0] in gold.senses else "sense wrong"


def _fault(wanted: Units, given: Units) -> str:
    return "too long" if given > wanted else "too short" if given < wanted else "misplaced"


def position(item: Item, document: Document | None) -> str:
    """Say where Arg1 lies, counting in the gold document's sentences."""
    if document is None:
        return "unknown"
    arg1, arg2 = (
        tokens_within(document, extent.char_spans) or extent.indices
        for extent in (item.record.arg1, item.record.arg2)
    )
    if not arg1 or not arg2:
        return "unknown"
    distance = document.sentence_numbers[arg2[0]] - document.sentence_numbers[arg1[-1]]
    return SAME if distance <= 0 else PREVIOUS if distance == 1 else FURTHER


def breakdown(
    scores: Scores, gold: Mapping[str, Gold], facet: Facet, measure: str = "both"
) -> dict[str, Score]:
    """Score explicit relations by subset, largest first. A match counts under gold's subset."""
    tallies = defaultdict(list)
    for name in scores.documents:
        for key, counts in _tallies(scores, name, gold.get(name, Gold(())), facet, measure):
            tallies[key].append(counts)
    totals = {key: Score.total(counts) for key, counts in tallies.items()}
    return dict(sorted(totals.items(), key=lambda item: (-item[1].gold, item[0])))


def _tallies(
    scores: Scores, name: str, gold: Gold, facet: Facet, measure: str
) -> Iterator[tuple[str, Counts]]:
    def key(item: Item) -> str:
        if facet == "connective":
            words = _text(item.record.connective, gold.document).lower().split()
            return " ".join(words[n] for n in head_of(words)) or "unknown"
        return position(item, gold.document) if facet == "position" else gold.genre or "unknown"

    truth, output, edges, _ = scores.documents[name]["explicit"]
    pairs = dict(edges[measure])
    for i, item in enumerate(truth):
        yield key(item), Counts(int(i in pairs), int(i in pairs), 1)
    for j in set(range(len(output))) - set(pairs.values()):
        yield key(output[j]), Counts(predicted=1)
