"""What the trimmer is worth, and how well attributions are found.

python benchmarks/trimmer.py CORPORA [MODEL]

CORPORA holds gum, ted-mdb, biodrb and polnear.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import crfdisc
from crfdisc import Annotation, Parser, Span
from crfdisc.stages.openers import opener_at
from crfdisc.training.derived import derived_gold

SAYING = re.compile(
    r"""say|says|said|saying|tell|tells|told|telling|writes?|wrote|writing|according
    |(add|argu|claim|declar|explain|insist|not|report|stat|warn)(e?s|ed|ing)""",
    re.VERBOSE | re.IGNORECASE,
)

Offsets = set[int]


def args_f1(scores: crfdisc.Scores) -> str:
    return f"{100 * scores['explicit', 'both'].f1:.1f}"


def words(*spans: Span) -> set[int]:
    return {n for span in spans for n in span.indices if span.document.is_word[n]}


def on_gum(gum: Path, parser: Parser) -> None:
    dev = crfdisc.read(gum, split="dev")
    whole, trimmed = (list(parser.pipe(dev, trim=trim)) for trim in (False, True))
    cuts: list[bool] = []
    for sides in zip(map(derived_gold, dev), whole, trimmed, strict=True):
        gold, before, after = ({key[-1]: x for key, x in side.explicit()} for side in sides)
        for key in gold.keys() & before.keys() & after.keys():
            for role in ("arg1", "arg2"):
                wanted, first, second = (
                    words(getattr(x[key], role)) for x in (gold, before, after)
                )
                # A cut from an argument that was in the wrong place could not be wrong.
                if first - second and first & wanted:
                    cuts.append(wanted.isdisjoint(first - second))
    figures = (args_f1(crfdisc.evaluate(dev, each, derived=True)) for each in (whole, trimmed))
    print("GUM dev, derived gold: args F1 {} untrimmed, {} trimmed".format(*figures), end="; ")
    print(f"{sum(cuts)} of {len(cuts)} cuts are right")


def without_openers(found: Annotation) -> Annotation:
    def bare(span: Span) -> Span:
        indices = sorted(words(span)) or list(span.indices)
        while rest := [n for n in indices if n not in opener_at(span.document, indices[0])]:
            if rest == indices:
                break
            indices = rest
        return Span(span.document, tuple(indices))

    relations = (replace(x, arg1=bare(x.arg1), arg2=bare(x.arg2)) for x in found)
    return Annotation(found.document, tuple(relations))


def on_hand_marked(folder: Path, parser: Parser) -> None:
    corpus = crfdisc.read(folder)
    tagged = [replace(gold, document=parser(gold).document) for gold in corpus]
    bare = [without_openers(Annotation(x.document, tuple(moved(x)))) for x in tagged]
    texts = [crfdisc.Document(gold.document.id, gold.document.text) for gold in corpus]
    for name, options in (
        ("--no-trim", {"trim": False}),
        ("trimmed", {}),
        ("--minimal", {"minimal": True}),
    ):
        found = list(parser.pipe(texts, **options))
        exact = crfdisc.evaluate(corpus, found)
        loose = crfdisc.evaluate(bare, map(without_openers, found))
        print(
            f"{folder.name}, {name}: connective F1 {100 * exact['explicit', 'connective'].f1:.1f}, "
            f"args {args_f1(exact)}, or {args_f1(loose)} with opening link words ignored"
        )


def moved(gold: Annotation) -> Iterator[crfdisc.Relation]:
    for x in gold:
        yield replace(
            x, arg1=Span(gold.document, x.arg1.indices), arg2=Span(gold.document, x.arg2.indices)
        )


def marked_attributions(path: Path) -> Iterator[dict[str, Offsets]]:
    """Read brat's standoff format: each attribution's source, cue and content."""
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
    spans = {
        name: {n for a, b in re.findall(r"(\d+) (\d+)", facts) for n in range(int(a), int(b))}
        for name, facts, *_ in rows
    }
    for _, facts, *_ in (row for row in rows if row[0].startswith("E")):
        parts: dict[str, Offsets] = {"Source": set(), "Cue": set(), "Content": set()}
        for role, name in re.findall(r"(Source|Cue|Content)\d*:(T\d+)", facts):
            parts[role] |= spans[name]
        yield parts


def offsets(*spans: Span | None) -> Offsets:
    return {n for span in spans if span for a, b in span.char_spans for n in range(a, b)}


def polnear_outcomes(folder: Path, parser: Parser) -> Iterator[tuple[str, crfdisc.Relation]]:
    for path in sorted(folder.glob("*.txt")):
        text = path.read_bytes().decode()
        marked, found = list(marked_attributions(path.with_suffix(".ann"))), parser(text)
        verbs = {x.start for x in found.document.tokens if SAYING.fullmatch(x.text)}
        for relation in found:
            signal, given = offsets(relation.connective), relation.attribution
            said = [x for x in marked if signal & x["Content"] and verbs & x["Cue"]]
            if said:
                yield "in reported speech", relation
                if any(verbs & x["Cue"] & offsets(relation.arg1, relation.arg2) for x in said):
                    yield "keep the cue", relation
                right = given and any(offsets(given.source) & x["Source"] for x in said)
                yield "have the source" if right else "lack the source", relation
            elif not any(signal & part for x in marked for part in x.values()):
                yield "outside every attribution", relation
                if given:
                    yield "are given one", relation


def main(corpora: str, model: str = "default") -> None:
    parser = crfdisc.load(model)
    on_gum(Path(corpora, "gum"), parser)
    for name in ("ted-mdb", "biodrb"):
        on_hand_marked(Path(corpora, name), parser)
    outcomes = polnear_outcomes(Path(corpora, "polnear"), parser)
    print("PolNeAR's explicit relations:", dict(Counter(name for name, _ in outcomes)))


if __name__ == "__main__":
    main(*sys.argv[1:])
