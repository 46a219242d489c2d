"""Supplying whatever a document lacks: sentences, trees and word vectors."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from crfdisc.core.document import Document, Sentence, parses_of
from crfdisc.syntax.long_sentences import LONG, reparsed
from crfdisc.syntax.parser import SyntaxModel
from crfdisc.syntax.sentences import split_text

TreeMaker = Callable[[list[str]], Any]
"""A function from one sentence's tokens to an nltk tree or a bracketed string."""


@dataclass(frozen=True)
class Preprocessor:
    """`model` is called only when a tree or a vector is wanted, so tree input starts quickly."""

    model: Callable[[], SyntaxModel]
    with_vectors: bool = False
    tree_maker: TreeMaker | None = None
    noise: float = 0.0

    def __call__(self, document: Document) -> Document:
        given = document.sentences or split_text(document).sentences
        sentences = [self._with_made_tree(sentence, document.id) for sentence in given]
        lacking = [_words(sentence) for sentence in sentences if not sentence.root]
        parsed = self.model().parse(lacking, self.noise) if lacking else iter(())
        for n, sentence in enumerate(sentences):
            if not sentence.root:
                parse, vectors = next(parsed)
                if len(parse.words) > LONG:
                    parse, vectors = reparsed((parse, vectors), self.model().parse)
                sentence = sentence.with_parse(parse, document.id)
            elif self.with_vectors:
                vectors = self.model().vectors(_words(sentence))
            sentences[n] = replace(sentence, vectors=vectors) if self.with_vectors else sentence
        return replace(document, sentences=tuple(sentences))

    def _with_made_tree(self, sentence: Sentence, source: str) -> Sentence:
        if not sentence.root and self.tree_maker and (tree := self.tree_maker(_words(sentence))):
            return sentence.with_parse(parses_of(tree, source)[0], source)
        return sentence


def _words(sentence: Sentence) -> list[str]:
    return [token.text for token in sentence.tokens]


def without_trees(document: Document) -> Document:
    return replace(document, sentences=tuple(replace(s, root=None) for s in document.sentences))


def without_vectors(document: Document) -> Document:
    return replace(
        document, sentences=tuple(replace(s, vectors=None, states=None) for s in document.sentences)
    )
