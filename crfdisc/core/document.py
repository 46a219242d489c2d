"""Documents, their sentences and their tokens."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from crfdisc.core.brackets import as_leaf, nltk_notation, read_brackets
from crfdisc.core.errors import InputError
from crfdisc.core.limits import check_length, check_sentence
from crfdisc.core.pickling import loads_older_pickles
from crfdisc.core.tree import Node, Parse, build_tree
from crfdisc.core.words import is_punctuation, plain_form

if TYPE_CHECKING:
    import nltk
    import numpy as np
    from numpy.typing import NDArray


class Token(NamedTuple):
    """A word or a mark: `text` is `Document.text[start:end]`."""

    text: str
    start: int
    end: int


@loads_older_pickles
@dataclass(frozen=True, slots=True)
class Sentence:
    """A run of tokens. `start` and `end` are document token indices, half-open.

    `non_words` holds the indices of list numbers and of citations after the stop. They count
    as punctuation, so no argument starts or ends with one.
    """

    start: int
    tokens: tuple[Token, ...]
    opens_paragraph: bool = False
    root: Node | None = field(default=None, compare=False, repr=False)
    vectors: NDArray[np.int8] | None = field(default=None, compare=False, repr=False)
    end: int = field(init=False, compare=False)
    indices: range = field(init=False, compare=False, repr=False)
    non_words: frozenset[int] = field(default=frozenset(), repr=False)
    states: NDArray[np.float16] | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        # Stored, since features read them for nearly every token that they look at.
        object.__setattr__(self, "end", self.start + len(self.tokens))
        object.__setattr__(self, "indices", range(self.start, self.end))

    @property
    def parse(self) -> Parse | None:
        """The tree laid flat, or None before parsing."""
        words = [token.text for token in self.tokens]
        return Parse(words, *self.root.flatten()) if self.root else None

    @property
    def tree(self) -> nltk.Tree | None:
        """The tree as nltk's type, with the Treebank's `-LRB-` for `(`. None before parsing."""
        from nltk import Tree

        if self.root is None:
            return None
        trees = {}
        for node in self.root.walk():
            leaf = [] if node.children else [as_leaf(self.tokens[node.start - self.start].text)]
            trees[node] = Tree(node.label, leaf)
            if node.parent:
                trees[node.parent].append(trees[node])
        return trees[self.root]

    def with_parse(self, parse: Parse, source: str) -> Sentence:
        """Attach a tree over the same tokens. A failed parse leaves the sentence without one."""
        if not parse.words:
            return self
        if len(parse.words) != len(self.tokens):
            opening = " ".join(token.text for token in self.tokens[:5])
            raise InputError(
                f"{source}: the sentence '{opening}...' has {len(self.tokens)} tokens but its tree "
                f"has {len(parse.words)}; parse the same tokens, or give (()) as the tree"
            )
        return replace(self, root=build_tree(parse.tags, parse.brackets, self.start))


@dataclass(frozen=True)
class Document:
    """An immutable text. It may lack sentences or trees until a `Parser` supplies them."""

    id: str
    text: str = field(repr=False)
    sentences: tuple[Sentence, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        check_length(len(self.text), self.id)
        for number, sentence in enumerate(self.sentences, 1):
            check_sentence(len(sentence.tokens), f"{self.id}: sentence {number}")

    def __reduce__(self) -> tuple[Any, ...]:
        return Document, (self.id, self.text, self.sentences)  # without the cached views

    @classmethod
    def from_tokens(
        cls,
        sentences: Iterable[Sequence[str]],
        *,
        id: str = "document",
        paragraph_starts: Iterable[int] = (),
    ) -> Document:
        """Keep the caller's sentences and tokens. The text has one sentence a line.

        `paragraph_starts` holds the 0-based numbers of the sentences that open a paragraph.

        >>> Document.from_tokens([["It", "rained", "."], ["We", "left", "."]]).text
        'It rained .\\nWe left .'
        """
        builder, starts = DocumentBuilder(), set(paragraph_starts)
        for number, words in enumerate(sentences):
            if isinstance(words, str) or not all(word.strip() for word in words):
                raise InputError(
                    f"{id}: sentence {number + 1} must be a list of non-blank tokens, "
                    "as in [['It', 'rained', '.']]"
                )
            builder.add([(word, " ") for word in words], opens_paragraph=number in starts)
        return cls(id, builder.text, tuple(builder.sentences))

    @classmethod
    def from_trees(
        cls,
        trees: Iterable[nltk.Tree | str],
        *,
        id: str = "document",
        paragraph_starts: Iterable[int] = (),
    ) -> Document:
        """Read nltk trees or bracketed strings, one for each sentence.

        >>> Document.from_trees(["(S (NP (PRP It)) (VP (VBD rained)))"]).text
        'It rained'
        """
        items = [trees] if isinstance(trees, str) or hasattr(trees, "label") else trees
        parses = []
        for number, tree in enumerate(items, 1):
            parses += parses_of(tree, f"{id}, tree {number}")
        return document_of(parses, id, paragraph_starts)

    @cached_property
    def tokens(self) -> tuple[Token, ...]:
        return tuple(token for sentence in self.sentences for token in sentence.tokens)

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Each token in lower case, with straight quotes."""
        texts = [token.text for token in self.tokens]
        forms = {text: plain_form(text).lower() for text in set(texts)}
        return tuple(map(forms.__getitem__, texts))

    @cached_property
    def is_word(self) -> tuple[bool, ...]:
        """For each token, False if it is punctuation or among its sentence's `non_words`."""
        aside = {index for sentence in self.sentences for index in sentence.non_words}
        marks = set(filter(is_punctuation, set(self.words)))
        return tuple([n not in aside and x not in marks for n, x in enumerate(self.words)])

    @cached_property
    def sentence_numbers(self) -> tuple[int, ...]:
        """For each token, the position of its sentence in `sentences`."""
        return tuple(n for n, sentence in enumerate(self.sentences) for _ in sentence.tokens)

    @cached_property
    def leaves(self) -> tuple[Node, ...]:
        """For each token, its tree node, whose label is its tag. Every sentence needs a tree."""
        leaves: list[Node] = []
        for sentence in self.sentences:
            if sentence.root is None:
                raise InputError(f"{self.id}: a sentence has no tree; pass it through a Parser")
            leaves += (node for node in sentence.root.walk() if not node.children)
        return tuple(leaves)

    def sentence_of(self, index: int) -> Sentence:
        return self.sentences[self.sentence_numbers[index]]


class DocumentBuilder:
    """Writes the text of a document that arrives as tokens, keeping their offsets."""

    def __init__(self, sentence_gap: str = "\n") -> None:
        self.sentences: list[Sentence] = []
        self._sentence_gap = sentence_gap
        self._parts: list[str] = []
        self._length = 0

    @property
    def text(self) -> str:
        return "".join(self._parts)

    def add(self, words: Sequence[tuple[str, str]], *, opens_paragraph: bool) -> None:
        """Add a sentence of (word, white space after it) pairs, unless it is empty."""
        if not words:
            return
        start = self.sentences[-1].end if self.sentences else 0
        gap = "" if not start else "\n\n" if opens_paragraph else self._sentence_gap
        tokens = []
        for word, following in words:
            offset = self._length + len(gap)
            self._length = offset + len(word)
            self._parts += gap, word
            tokens.append(Token(word, offset, self._length))
            gap = following
        self.sentences.append(Sentence(start, tuple(tokens), opens_paragraph or not start))


def document_of(parses: Sequence[Parse], id: str, paragraph_starts: Iterable[int] = ()) -> Document:
    """Make a document of trees. A failed parse has no words, so it adds no sentence."""
    words = [parse.words for parse in parses]
    bare = Document.from_tokens(words, id=id, paragraph_starts=paragraph_starts)
    pairs = zip(bare.sentences, (parse for parse in parses if parse.words), strict=True)
    return replace(bare, sentences=tuple(sentence.with_parse(p, id) for sentence, p in pairs))


def parses_of(tree: nltk.Tree | str, source: str) -> list[Parse]:
    """Read a caller's nltk tree or bracketed string."""
    parses = list(read_brackets(tree if isinstance(tree, str) else nltk_notation(tree), source))
    if not parses:
        raise InputError(f"{source}: not a tree; write it as (S (NP (PRP It)) (VP (VBD rained)))")
    return parses
