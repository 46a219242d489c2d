"""Features of two stretches of text: arguments, or sentences that a relation may join."""

from itertools import product

from crfdisc.core.relation import Indices
from crfdisc.features.candidates import Pair
from crfdisc.features.values import Vector, bucket, rule_of, word_vector, yes_no

_MODALS = frozenset(
    "can could may might must need ought shall should will would 'll 'd ca wo".split()
)
_NEGATIONS = frozenset("not n't no never nothing none nor neither without".split())
_PAIRED_WORDS = 40  # of each argument, which bounds the product


def _words(p: Pair, indices: Indices) -> list[str]:
    return [p.document.words[index] for index in indices]


def _content(p: Pair, indices: Indices, tags: tuple[str, ...] = ("NN", "VB", "JJ")) -> set[str]:
    """Word stems, crudely cut, of nouns, verbs and adjectives."""
    words, leaves = p.document.words, p.document.leaves
    return {words[n][:5] for n in indices if leaves[n].label[:2] in tags and len(words[n]) > 3}


def arg1_words(p: Pair) -> list[str]:
    """The words of Arg1, in order."""
    return _words(p, p.arg1)


def arg2_words(p: Pair) -> list[str]:
    """The words of Arg2, in order."""
    return _words(p, p.arg2)


def first_words(p: Pair) -> list[str]:
    """The first word of each argument."""
    return [f"{n}={p.document.words[arg[0]]}" for n, arg in enumerate(p.both, 1)]


def last_words(p: Pair) -> list[str]:
    """The last word of each argument."""
    return [f"{n}={p.document.words[arg[-1]]}" for n, arg in enumerate(p.both, 1)]


def first_trigrams(p: Pair) -> list[str]:
    """The first three words of each argument."""
    return [f"{n}={' '.join(_words(p, arg[:3]))}" for n, arg in enumerate(p.both, 1)]


def modality(p: Pair) -> str:
    """Whether each argument holds a modal word."""
    return " ".join(yes_no(_MODALS.intersection(_words(p, arg))) for arg in p.both)


def word_pairs(p: Pair) -> list[str]:
    """Each word of Arg1 with each word of Arg2."""
    first, second = (dict.fromkeys(_words(p, arg[:_PAIRED_WORDS])) for arg in p.both)
    return [f"{a} {b}" for a, b in product(first, second)]


def cluster_pairs(p: Pair) -> list[str]:
    """Each word cluster of Arg1 with each of Arg2."""
    first, second = (
        dict.fromkeys(filter(None, map(p.clusters.get, _words(p, arg[:_PAIRED_WORDS]))))
        for arg in p.both
    )
    return [f"{a} {b}" for a, b in product(first, second)]


def dependency_edge(p: Pair) -> str:
    """How the predicted discourse dependency tree joins the two sentences."""
    first, second = p.sentence_numbers
    heads = [p.links[number][0] if number in p.links else None for number in (first, second)]
    if heads[1] == first or heads[0] == second:
        return "backward" if heads[1] == first else "forward"
    return "siblings" if heads[0] is not None and heads[0] == heads[1] else "none"


def dependency_labels(p: Pair) -> list[str]:
    """The predicted rhetorical label of each sentence."""
    return [f"{n}={p.links[x][1]}" for n, x in enumerate(p.sentence_numbers, 1) if x in p.links]


def sentence_distance(p: Pair) -> str:
    """How many sentences Arg2 comes after Arg1."""
    first, second = p.sentence_numbers
    return str(second - first)


def paragraph_breaks(p: Pair) -> str:
    """Whether each argument's sentence opens a paragraph, and how many open between them."""
    sentences, (first, second) = p.document.sentences, p.sentence_numbers
    between = sum(sentence.opens_paragraph for sentence in sentences[first + 1 : second])
    opens = (yes_no(sentences[number].opens_paragraph) for number in (first, second))
    return f"{' '.join(opens)} {min(between, 2)}"


def lengths(p: Pair) -> list[str]:
    """The length of each argument."""
    return [f"{n}={bucket(len(arg))}" for n, arg in enumerate(p.both, 1)]


def end_marks(p: Pair) -> str:
    """The punctuation that ends each argument's sentence."""
    words, is_word = p.document.words, p.document.is_word
    lasts = (p.document.sentences[number].end - 1 for number in p.sentence_numbers)
    return " ".join("none" if is_word[last] else words[last] for last in lasts)


def opening_bigrams(p: Pair) -> list[str]:
    """The first two words of each argument."""
    return [f"{n}={' '.join(_words(p, arg[:2]))}" for n, arg in enumerate(p.both, 1)]


def opening_match(p: Pair) -> str:
    """How many of their first three words the arguments share."""
    return str(len(set(_words(p, p.arg1[:3])) & set(_words(p, p.arg2[:3]))))


def opening_tags(p: Pair) -> str:
    """The first tag of each argument."""
    return " ".join(p.document.leaves[arg[0]].label for arg in p.both)


def main_words(p: Pair) -> list[str]:
    """The main verb or other chief word of each argument."""
    return [f"{n}={p.document.words[index]}" for n, index in enumerate(p.main_words, 1)]


def tenses(p: Pair) -> str:
    """The tag of each argument's first verb."""
    tags = ((p.document.leaves[index].label for index in arg) for arg in p.both)
    return " ".join(next((t for t in each if t[:2] in ("VB", "MD")), "none") for each in tags)


def subjects(p: Pair) -> str:
    """Each argument's first pronoun, or the tag of its first noun."""
    words, leaves = p.document.words, p.document.leaves
    found = (
        next((n for n in arg if leaves[n].label[:2] in ("PR", "NN")), arg[0]) for arg in p.both
    )
    return " ".join(words[n] if leaves[n].label[0] == "P" else leaves[n].label for n in found)


def negation(p: Pair) -> str:
    """Whether each argument holds a negation."""
    return " ".join(yes_no(_NEGATIONS.intersection(_words(p, arg))) for arg in p.both)


def top_rules(p: Pair) -> list[str]:
    """The production of each argument's first top node."""
    return [f"{n}={rule_of(nodes[0])}" for n, nodes in enumerate(p.tops, 1)]


def shared_words(p: Pair) -> str:
    """How many content words the arguments share."""
    return bucket(len(_content(p, p.arg1) & _content(p, p.arg2)))


def shared_nouns(p: Pair) -> str:
    """How many nouns and names the arguments share."""
    return bucket(len(_content(p, p.arg1, ("NN",)) & _content(p, p.arg2, ("NN",))))


def following_opening(p: Pair) -> str:
    """The first word of the sentence after Arg1's, unless that one holds Arg2."""
    first, second = p.sentence_numbers
    return p.document.words[p.document.sentences[first + 1].start] if first + 1 < second else "none"


def arg1_vector(p: Pair) -> Vector:
    """The mean of the encoder's vectors over Arg1."""
    return p.vectors[0]


def arg2_vector(p: Pair) -> Vector:
    """The mean of the encoder's vectors over Arg2."""
    return p.vectors[1]


def main_word_vector(p: Pair) -> Vector:
    """The encoder's vector for Arg2's main word."""
    return word_vector(p.document, p.main_words[1])


def similarity(p: Pair) -> float:
    """The cosine of the two arguments' mean vectors, times five."""
    first, second = p.vectors
    return 5 * float(first @ second / ((first @ first) * (second @ second) + 1e-9) ** 0.5)


GROUPS = {
    "words": [arg1_words, arg2_words],
    "edges": [first_words, last_words, first_trigrams],
    "yoshida_lexical": [modality, word_pairs, cluster_pairs],
    "dependency": [dependency_edge, dependency_labels],
    "layout": [sentence_distance, paragraph_breaks, lengths, end_marks, following_opening],
    "clause": [opening_bigrams, opening_tags, main_words, tenses, subjects, negation, top_rules],
    "cohesion": [opening_match, shared_words, shared_nouns],
    "pair_vectors": [arg1_vector, arg2_vector, main_word_vector, similarity],
}
