"""Making the vocabulary and the sentence boundary model that ship with the package.

python -m crfdisc.training.splitter TREEBANK... --text FOLDER

A treebank is GUM, a CoNLL-U file or a folder of trees. The plain text only adds to the vocabulary.
"""

import argparse
import random
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np

from crfdisc.core.document import Document
from crfdisc.core.vocabulary import EITHER, LOWER, NAME, VOCABULARY, usual_cases
from crfdisc.formats.corpora import gum
from crfdisc.formats.corpora.gold import Skipped
from crfdisc.formats.documents import conllu
from crfdisc.formats.files import read_text, walk
from crfdisc.formats.shapes import shape_of
from crfdisc.learners.rows import Encoding, Row
from crfdisc.syntax.boundaries import WEIGHTS, BoundaryModel, Paragraph
from crfdisc.syntax.tokens import ABBREVIATIONS, TITLES, tokenise
from crfdisc.training.treebanks import read_treebank

ALTERED_COPIES = 4
LEAST_USES = 3
SEEDS = 3  # small networks, whose votes vary less than one large one's

Sentences = list[str]

_WORD = re.compile(r"(?<= )[A-Za-z]{3,}(?=[ ,])")
_NAME = re.compile(r"(?<= )[A-Z][a-z]{2,}\b")
_AFTER_THE = re.compile(r"(?<= the )[a-z]{3,}")
_LAST_WORD = re.compile(r"(?<=[a-z] )\w+\.$")
_ENDINGS = [f"{x}." for x in sorted(ABBREVIATIONS - TITLES)] + [
    "the U.S.",
    "the E.U.",
    "p.m.",
    "etc.",
] * 12
_NOTES = ["[4]", " [12]", "7", "[b]", " (Lind, 2009)", " (Ross et al. 1998)", "\U0001f600"]


def paragraphs_of(path: Path) -> list[Sentences]:
    """Read a treebank as paragraphs. Bare trees get the usual spacing, five to a paragraph."""
    if shape_of(path) == "gum":
        files = gum.list_documents(path, "train", Skipped())
        documents = [gum.read_document(*pair) for pair in files]
    elif shape_of(path) == "conllu":
        blocks = conllu.split_documents(read_text(path), str(path))
        builders = [conllu.read_words(block, str(path)).builder for block in blocks]
        documents = [Document(path.stem, x.text, tuple(x.sentences)) for x in builders]
    else:
        texts = (" ".join(parse.words) for parse in read_treebank(path))
        spaced = [
            re.sub(r" (?=[.,;:?!)\]%])|(?<=[(\[]) ", "", x) for x in texts if x.endswith(" .")
        ]
        return [spaced[n : n + 5] for n in range(0, len(spaced), 5)]
    paragraphs: list[Sentences] = []
    for document in documents:
        for sentence in document.sentences:
            paragraphs += [[]] if sentence.opens_paragraph else []
            paragraphs[-1].append(document.text[sentence.tokens[0].start : sentence.tokens[-1].end])
    return paragraphs


def vocabulary(texts: Sequence[str]) -> str:
    """Class the words that recur with no dot after them, by their case inside a sentence."""
    uses, lower, capital = Counter[str](), Counter[str](), Counter[str]()
    for text in texts:
        uses.update(x.lower() for x in re.findall(r"(?<![\w-])[A-Za-z]+(?=[ ,])", text))
        for word in re.findall(r"(?<=[a-z,] )[A-Za-z]+\b", text):
            (lower if word.islower() else capital)[word.lower()] += 1
    cases: dict[str, list[str]] = {LOWER: [], EITHER: [], NAME: []}
    for word in sorted(x for x, count in uses.items() if count >= LEAST_USES):
        share = capital[word] / ((lower[word] + capital[word]) or 1)
        cases[LOWER if share < 0.15 else EITHER if share < 0.7 else NAME].append(word)
    return "".join(f"{case} {' '.join(words)}\n" for case, words in cases.items())


def _abbreviated(word: str, generator: random.Random) -> str:
    consonants = word[:1] + re.sub("[aeiou]", "", word[1:])
    forms = [word[: generator.randint(2, 5)], consonants[: generator.randint(2, 3)] + word[-1:]]
    short = generator.choice(forms)
    is_word = short.lower() in usual_cases() and (short.islower() or generator.random() < 0.8)
    return word if short == word or is_word else f"{short}."


def _altered(sentence: str, generator: random.Random) -> str:
    """Give a sentence one of the things that treebanks have too few of."""
    choose, letter = generator.choice, generator.choice("ABCDEFGHIJKLMNPRSTVWX")

    def change(pattern: re.Pattern[str], write: str) -> str:
        if not (matches := list(pattern.finditer(sentence))):
            return sentence
        found = choose(matches)
        new = write.format(
            word=found[0], title=found[0].title(), short=_abbreviated(found[0], generator)
        )
        return sentence[: found.start()] + new + sentence[found.end() :]

    other = _abbreviated(choose(_WORD.findall(sentence) or ["Table"]).title(), generator)
    label = choose(["2", "14", "S3", "(4)", "2B", "IV", "Table 2", "A1"])
    changes = [
        *[(_WORD, "{short}")] * 4,
        (_WORD, f"{other} {label}"),
        (_WORD, f"{other} {choose(['', f'{letter}. '])}{{short}} {label}"),
        (_WORD, f"{choose(['...', '. . .'])} {{word}}"),
        *[(_NAME, "{short}"), (_NAME, f"{other} {{word}}"), (_NAME, f"{letter}. {{word}}")] * 2,
        (_AFTER_THE, f"{other} {{word}}"),
        (_AFTER_THE, f"{other} {{title}}"),
        (_NAME, "{word}!"),
        *[(_LAST_WORD, choose(_ENDINGS)), (_LAST_WORD, f"{letter}.")] * 2,
        (re.compile(r"(?<=[a-z]{3}\.)$"), choose(_NOTES)),
        (re.compile(r"[.!]$"), choose([" :)", " \U0001f44d", "", "..."])),
    ]
    return change(*choose(changes))


def _variant(paragraph: Sentences, generator: random.Random) -> Sentences:
    match generator.randrange(25):
        case 0:
            return [sentence.lower() for sentence in paragraph]
        case 1:
            return [" ".join(token.text for token in tokenise(x)) for x in paragraph]
    return [_altered(x, generator) if generator.random() < 0.6 else x for x in paragraph]


def _examples(sentences: Sentences) -> Iterator[tuple[Row, bool]]:
    paragraph = Paragraph(list(tokenise(" ".join(sentences))))
    starts = set(accumulate(len(sentence) + 1 for sentence in sentences))
    for boundary in paragraph.boundaries():
        if boundary.following < len(paragraph.tokens):
            near = paragraph.tokens[boundary.mark + 1 : boundary.following + 1]
            yield paragraph.row(boundary), any(token.start in starts for token in near)


def fit_boundaries(paragraphs: Sequence[Sentences]) -> BoundaryModel:
    from sklearn.neural_network import MLPClassifier

    generator = random.Random(0)
    variants = [_variant(x, generator) for _ in range(ALTERED_COPIES) for x in paragraphs]
    rows, labels = zip(
        *(x for each in [*paragraphs, *variants] for x in _examples(each)), strict=True
    )
    encoding = Encoding.fit(rows, min_count=40)
    matrix, layers, outputs, bias = encoding.matrix(rows), [], [], 0.0
    for seed in range(SEEDS):
        network = MLPClassifier((24,), alpha=0.01, batch_size=256, max_iter=5, random_state=seed)
        with warnings.catch_warnings(action="ignore"):  # the iteration cap is deliberate
            hidden, output = network.fit(matrix, labels).coefs_
        hidden[0] += network.intercepts_[0]  # every row has the bias column
        layers.append(hidden)
        outputs.append(output)
        bias += network.intercepts_[1][0]
    return BoundaryModel(encoding, np.hstack(layers), np.append(outputs, bias))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("treebanks", type=Path, nargs="+")
    options.add_argument("--text", type=Path, required=True)
    given = options.parse_args()
    paragraphs = [each for path in given.treebanks for each in paragraphs_of(path)]
    texts = [*map(" ".join, paragraphs), *map(read_text, walk(given.text))]
    VOCABULARY.write_text(vocabulary(texts), encoding="utf-8")
    usual_cases.cache_clear()
    fit_boundaries(paragraphs).save(WEIGHTS)


if __name__ == "__main__":
    main()
