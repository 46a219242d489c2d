"""Supplying whatever a document lacks: sentences, trees and word vectors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from crfdisc.core.document import Document, Sentence, parses_of
from crfdisc.syntax.parser import SyntaxModel
from crfdisc.syntax.sentences import split_text

TreeMaker = Callable[[list[str]], Any]
"""A function from one sentence's tokens to an nltk tree or a bracketed string."""


@dataclass(frozen=True)
class Completer:
    """`model` is called only when a tree or a vector is wanted, so tree input starts quickly."""

    model: Callable[[], SyntaxModel]
    with_vectors: bool = False
    tree_maker: TreeMaker | None = None
    noise: float = 0.0

    def __call__(self, document: Document) -> Document:
        sentences: Sequence[Sentence] = document.sentences or split_text(document).sentences
        return replace(document, sentences=tuple(self._complete(s, document.id) for s in sentences))

    def _complete(self, sentence: Sentence, source: str) -> Sentence:
        words = [token.text for token in sentence.tokens]
        if sentence.root is None and self.tree_maker and (tree := self.tree_maker(words)):
            sentence = sentence.with_parse(parses_of(tree, source)[0], source)
        if sentence.root and not self.with_vectors:
            return sentence
        parse, vectors = self.model().parse(words, self.noise)
        sentence = sentence if sentence.root else sentence.with_parse(parse, source)
        return replace(sentence, vectors=vectors) if self.with_vectors else sentence


def without_trees(document: Document) -> Document:
    return replace(document, sentences=tuple(replace(s, root=None) for s in document.sentences))


def without_vectors(document: Document) -> Document:
    return replace(document, sentences=tuple(replace(s, vectors=None) for s in document.sentences))
