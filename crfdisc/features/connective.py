"""Features of a possible connective."""

from crfdisc.core.connectives import class_of
from crfdisc.core.heads import head_leaf, main_leaf
from crfdisc.core.tree import label_of
from crfdisc.features.candidates import Connective
from crfdisc.features.values import Vector, bucket, rule_of, squeezed, verb_kind, word_vector

_WINDOW = (-5, -4, -3, -2, -1, 1, 2, 3, 4, 5)


def connective(c: Connective) -> str:
    """The connective in lower case."""
    return c.text


def case(c: Connective) -> str:
    """Whether the connective starts with a capital."""
    return "upper" if c.document.tokens[c.start].text[0].isupper() else "lower"


def self_category(c: Connective) -> str:
    """The label of the highest node over just the connective (SelfCat)."""
    return c.node.label


def parent_category(c: Connective) -> str:
    """The label of SelfCat's parent."""
    return label_of(c.node.parent)


def left_sibling(c: Connective) -> str:
    """The label of SelfCat's left sibling."""
    return label_of(c.node.left)


def right_sibling(c: Connective) -> str:
    """The label of SelfCat's right sibling."""
    return label_of(c.node.right)


def left_word(c: Connective) -> str:
    """The word before the connective."""
    return c.word(c.start - 1)


def left_tag(c: Connective) -> str:
    """The tag of the word before the connective."""
    return c.tag(c.start - 1)


def right_word(c: Connective) -> str:
    """The word after the connective."""
    return c.word(c.end)


def right_tag(c: Connective) -> str:
    """The tag of the word after the connective."""
    return c.tag(c.end)


def connective_tag(c: Connective) -> str:
    """The tag of the connective's last word."""
    return c.tag(c.end - 1)


def window_words(c: Connective) -> list[str]:
    """The five words on each side, with their distances."""
    return [f"{n}={c.word(c.start + n if n < 0 else c.end + n - 1)}" for n in _WINDOW]


def window_tags(c: Connective) -> list[str]:
    """The five tags on each side, with their distances."""
    return [f"{n}={c.tag(c.start + n if n < 0 else c.end + n - 1)}" for n in _WINDOW]


def root_path(c: Connective) -> str:
    """The labels from SelfCat up to the root."""
    return " ".join([node.label for node in c.spine])


def depth(c: Connective) -> str:
    """The number of nodes above SelfCat."""
    return str(len(c.spine) - 1)


def place_in_sentence(c: Connective) -> str:
    """Whether the connective is at the start, middle or end of its sentence."""
    is_word, sentence = c.document.is_word, c.sentence
    if not any(is_word[sentence.start : c.start]):
        return "start"
    return "middle" if any(is_word[c.indices[-1] + 1 : sentence.end]) else "end"


def connective_class(c: Connective) -> str:
    """Coordinating, subordinating or adverbial."""
    return class_of(c.text)


def near_path(c: Connective) -> str:
    """The labels of the three nodes above SelfCat."""
    return " ".join([node.label for node in c.spine[1:4]])


def short_root_path(c: Connective) -> str:
    """The labels above SelfCat, without repeats in a row."""
    return squeezed([node.label for node in c.spine[1:]])


def parent_rule(c: Connective) -> str:
    """The production of SelfCat's parent."""
    return rule_of(c.node.parent)


def right_rule(c: Connective) -> str:
    """The production of the constituent after the connective."""
    return rule_of(c.node.right)


def left_rule(c: Connective) -> str:
    """The production of the constituent before the connective, past a comma."""
    left = c.node.left
    return rule_of(left.left if left and left.label == "," else left)


def right_verb(c: Connective) -> str:
    """The kind of verb in the rest of the parent phrase."""
    return verb_kind(c.document, range(c.end, (c.node.parent or c.node).end))


def left_verb(c: Connective) -> str:
    """The kind of verb earlier in the sentence."""
    return verb_kind(c.document, range(max(c.sentence.start, c.start - 60), c.start))


def right_length(c: Connective) -> str:
    """The length of the rest of the parent phrase."""
    return bucket((c.node.parent or c.node).end - c.end)


def left_length(c: Connective) -> str:
    """The number of tokens earlier in the sentence."""
    return bucket(c.start - c.sentence.start)


def right_head(c: Connective) -> str:
    """The main word of the constituent after the connective."""
    return c.word(main_leaf(c.node.right).start) if c.node.right else "none"


def governor(c: Connective) -> str:
    """The head word of the phrase that the connective's phrase attaches to."""
    return c.word(head_leaf(c.spine[min(2, len(c.spine) - 1)]).start)


def right_tags(c: Connective) -> str:
    """The two tags after the connective."""
    return f"{c.tag(c.end)} {c.tag(c.end + 1)}"


def left_words(c: Connective) -> str:
    """The two words before the connective."""
    return f"{c.word(c.start - 2)} {c.word(c.start - 1)}"


def right_words(c: Connective) -> str:
    """The two words after the connective."""
    return f"{c.word(c.end)} {c.word(c.end + 1)}"


def paragraph_place(c: Connective) -> str:
    """Whether the sentence opens the document, opens a paragraph or continues one."""
    return "first" if not c.sentence.start else "opens" if c.sentence.opens_paragraph else "inside"


def sentence_shape(c: Connective) -> list[str]:
    """The sentence's first and last tokens, its top production, and how much of it is left."""
    return [
        f"first={c.word(c.sentence.start)}",
        f"last={c.word(c.sentence.end - 1)}",
        f"left={bucket(c.sentence.end - c.end)}",
        f"top={c.spine[-1].children[0].label}",
        f"rule={rule_of(c.spine[-1].children[0])}",
    ]


def conjuncts(c: Connective) -> list[str]:
    """The labels, lengths and verbs of the phrases on either side, past marks and adverbs."""
    left, right = c.node.left, c.node.right
    while left and not left.children and not c.document.is_word[left.start]:
        left = left.left
    while right and (right.label in ("ADVP", "RB", "INTJ", ",")):
        right = right.right
    labels = f"{label_of(left)} {label_of(right)}"
    if not left or not right:
        return [labels]
    return [
        labels,
        f"lengths={left.label} {bucket(len(left.indices))} {bucket(len(right.indices))}",
        f"left={left.label} {bucket(len(left.indices))}",
        f"tags={main_leaf(left).label} {main_leaf(right).label}",
        f"head={c.word(main_leaf(left).start)}",
    ]


def repeats(c: Connective) -> str:
    """How often the connective's first word occurs earlier and later in the sentence."""
    words = c.document.words
    sides = words[c.sentence.start : c.start], words[c.end : c.sentence.end]
    return " ".join([str(min(2, side.count(words[c.start]))) for side in sides])


def connective_vector(c: Connective) -> Vector:
    """The encoder's vector for the connective's last word."""
    return word_vector(c.document, c.end - 1)


def following_vector(c: Connective) -> Vector:
    """The encoder's vector for the word after the connective."""
    return word_vector(c.document, min(c.end, c.sentence.end - 1))


_PITLER = [connective, case, self_category, parent_category, left_sibling, right_sibling]
_LIN = [left_word, left_tag, right_word, right_tag]
GROUPS = {
    "pitler": _PITLER,
    "lin": _LIN,
    "clac_connective": _PITLER + _LIN,
    "context": [connective, connective_tag, window_words, window_tags],
    "parse_tree": [root_path, parent_category, depth, left_sibling, right_sibling],
    "placement": [place_in_sentence, connective_class, paragraph_place, left_length, left_verb],
    "surroundings": [
        near_path, short_root_path, parent_rule, right_rule, left_rule, right_verb, right_length,
        right_head, governor, right_tags, left_words, right_words,
    ],
    "sentence": [sentence_shape, conjuncts, repeats],
    "connective_vectors": [connective_vector, following_vector],
}  # fmt: skip
