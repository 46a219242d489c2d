"""Accuracy of the tokeniser, the sentence splitter, the tagger and the parser.

python benchmarks/syntax.py GUM CRAFT_DEV EWT_TEST.conllu
"""

import sys
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path

import crfdisc
from crfdisc.core.tree import Parse
from crfdisc.model.store import bundled_syntax
from crfdisc.syntax.sentences import split_text
from crfdisc.training.treebanks import read_treebank


def f1(gold: Iterable[Hashable], found: Iterable[Hashable]) -> str:
    first, second = Counter(gold), Counter(found)
    return f"{200 * (first & second).total() / (first + second).total():.1f}"


def splitting(documents: Sequence[crfdisc.Document]) -> list[str]:
    """Score tokens and sentences by their exact character offsets."""
    sides = documents, [split_text(crfdisc.Document(each.id, each.text)) for each in documents]
    tokens = ([(d.id, token) for d in side for token in d.tokens] for side in sides)
    sentences = (
        [(d.id, s.tokens[0].start, s.tokens[-1].end) for d in side for s in d.sentences]
        for side in sides
    )
    return [f1(*tokens), f1(*sentences)]


def parsing(gold: Sequence[Parse]) -> list[str]:
    """Score tags and labelled brackets on the treebank's tokens, with punctuation counted."""
    syntax = bundled_syntax()
    known = {phrase for label in syntax.labels for phrase in label.split()}
    sides = gold, [parse for parse, _ in syntax.parse([each.words for each in gold])]
    tags = ([(n, x) for n, p in enumerate(side) for x in enumerate(p.tags)] for side in sides)
    brackets = (
        [(n, x) for n, parse in enumerate(side) for x in parse.brackets if x.label in known]
        for side in sides
    )
    return [f1(*tags), f1(*brackets)]


def main(gum: str, craft: str, ewt: str) -> None:
    print("| data | token F1 | sentence F1 | tag accuracy | bracket F1 |\n| --- |" + " ---: |" * 4)
    for split in ("dev", "test"):
        documents = [gold.document for gold in crfdisc.read(gum, split=split)]
        figures = splitting(documents) + parsing(read_treebank(Path(gum), split))
        print(f"| GUM {split} | {' | '.join(figures)} |")
    web = [each.document for each in crfdisc.read(ewt)]
    print(f"| EWT test | {' | '.join(splitting(web))} | | |")
    print(f"| CRAFT dev | | | {' | '.join(parsing(read_treebank(Path(craft))))} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
