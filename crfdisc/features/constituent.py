"""Features of a constituent on a connective's path, for the segmenter."""

from crfdisc.core.heads import head_leaf, main_leaf
from crfdisc.core.tree import CLAUSE_LABELS, label_of
from crfdisc.features.candidates import Constituent
from crfdisc.features.values import bucket, rule_of, squeezed, verb_kind, yes_no


def _up_and_down(c: Constituent) -> tuple[list[str], list[str]]:
    below = c.connective.spine[: c.height]
    return [node.label for node in c.climb], [node.label for node in reversed(below)]


def path(c: Constituent) -> str:
    """The labels from the constituent up to the path and down to SelfCat."""
    up, down = _up_and_down(c)
    return f"{' '.join(up)}/{' '.join(down)}"


def path_length(c: Constituent) -> str:
    """The number of steps from the constituent to SelfCat."""
    return str(len(c.climb) - 1 + c.height)


def node_context(c: Constituent) -> str:
    """The labels of the constituent, its parent and its two siblings."""
    node = c.node
    return f"{node.label} {label_of(node.parent)} {label_of(node.left)} {label_of(node.right)}"


def side(c: Constituent) -> str:
    """Whether the constituent is left or right of the connective."""
    return "left" if c.node.start < c.connective.start else "right"


def production(c: Constituent) -> str:
    """The constituent's production rule."""
    return rule_of(c.node)


def head_word(c: Constituent) -> str:
    """The constituent's head word."""
    return c.document.words[head_leaf(c.node).start]


def first_word(c: Constituent) -> str:
    """The constituent's first token."""
    return c.document.words[c.node.start]


def last_word(c: Constituent) -> str:
    """The constituent's last token."""
    return c.document.words[c.node.end - 1]


def word_before(c: Constituent) -> str:
    """The token before the constituent."""
    return c.connective.word(c.node.start - 1)


def word_after(c: Constituent) -> str:
    """The token after the constituent."""
    return c.connective.word(c.node.end)


def label(c: Constituent) -> str:
    """The constituent's label."""
    return c.node.label


def attachment(c: Constituent) -> str:
    """The label of the path node that the constituent hangs from."""
    return c.climb[-1].label


def height(c: Constituent) -> str:
    """How far above SelfCat the constituent hangs."""
    return str(min(c.height, 7))


def short_path(c: Constituent) -> str:
    """The path down to SelfCat, without repeats in a row."""
    up, down = _up_and_down(c)
    return squeezed([up[-1], *down[:-1]])


def clauses_crossed(c: Constituent) -> str:
    """The clause labels on the path below the constituent."""
    below = c.connective.spine[1 : c.height]
    return " ".join([node.label for node in below if node.label in CLAUSE_LABELS][-4:])


def rank_from_connective(c: Constituent) -> str:
    """The number of constituents between this one and the connective."""
    before = sum(node.start < c.connective.start for node in c.connective.nodes)
    return bucket(before - 1 - c.number if c.number < before else c.number - before)


def marks_between(c: Constituent) -> str:
    """The kinds of punctuation between the constituent and the connective."""
    start, end = min(c.node.end, c.connective.end), max(c.node.start, c.connective.start)
    words, is_word = c.document.words, c.document.is_word
    return "".join(sorted({words[n] for n in range(start, end) if not is_word[n]} - {"-"}))


def conjuncts_between(c: Constituent) -> str:
    """The clauses and conjunctions among the constituents nearer the connective."""
    start, end = min(c.node.end, c.connective.end), max(c.node.start, c.connective.start)
    between = (node.label for node in c.connective.nodes if start <= node.start < end)
    return " ".join([name for name in between if name in ("S", "VP", "CC", "SBAR")][:4])


def constituent_length(c: Constituent) -> str:
    """The constituent's length."""
    return bucket(c.node.end - c.node.start)


def constituent_verb(c: Constituent) -> str:
    """The kind of verb in the constituent."""
    return verb_kind(c.document, c.node.indices)


def main_tag(c: Constituent) -> str:
    """The tag of the constituent's main word."""
    return main_leaf(c.node).label


def attachment_head(c: Constituent) -> str:
    """The main word of the path node that the constituent hangs from."""
    return c.document.words[main_leaf(c.climb[-1]).start]


def sequence_edge(c: Constituent) -> str:
    """Whether the constituent is the first or the last of the sequence."""
    return f"{yes_no(not c.number)} {yes_no(c.number + 1 == len(c.connective.nodes))}"


def neighbour_labels(c: Constituent) -> str:
    """The labels of the constituents before and after this one in the sequence."""
    nodes, number = c.connective.nodes, c.number
    before, after = nodes[number - 1 : number], nodes[number + 1 : number + 2]
    return f"{before[0].label if before else 'none'} {after[0].label if after else 'none'}"


GROUPS = {
    "constituent": [path, path_length, node_context, side, production],
    "lexical": [head_word, first_word, last_word, word_before, word_after],
    "structure": [
        label, attachment, height, short_path, clauses_crossed, rank_from_connective,
        marks_between, conjuncts_between, constituent_length, constituent_verb, main_tag,
        attachment_head, sequence_edge, neighbour_labels,
    ],
}  # fmt: skip
