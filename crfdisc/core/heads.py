"""Head words of phrases, after the head table of Collins (1999, appendix A)."""

from collections.abc import Sequence

from crfdisc.core.tree import Node

# For each phrase: the side to search from, and the child labels in order of preference.
_TABLE = {
    "ADJP": "left NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB",
    "ADVP": "right RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN",
    "CONJP": "right CC RB IN",
    "FRAG": "right",
    "LST": "right LS :",
    "NAC": "left NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW",
    "PP": "right IN TO VBG VBN RP FW",
    "PRT": "right RP",
    "QP": "left $ IN NNS NN JJ RB DT CD QP JJR JJS",
    "RRC": "right VP NP ADVP ADJP PP",
    "S": "left TO IN VP S SBAR ADJP UCP NP",
    "SBAR": "left WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG",
    "SBARQ": "left SQ S SINV SBARQ FRAG",
    "SINV": "left VBZ VBD VBP VB MD VP S SINV ADJP NP",
    "SQ": "left VBZ VBD VBP VB MD VP SQ",
    "UCP": "right",
    "VP": "left TO VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS NP",
    "WHADJP": "left CC WRB JJ ADJP",
    "WHADVP": "right CC WRB",
    "WHNP": "left WDT WP WP$ WHADJP WHPP WHNP",
    "WHPP": "right IN TO FW",
}
_Search = tuple[str, frozenset[str]]
_NOUN_SEARCHES = [
    ("right", frozenset({"NN", "NNP", "NNPS", "NNS", "NX", "NML", "POS", "JJR", "PRP"})),
    ("left", frozenset({"NP"})),
    ("right", frozenset({"$", "ADJP", "PRN"})),
    ("right", frozenset({"CD"})),
    ("right", frozenset({"JJ", "JJS", "RB", "QP"})),
]
_RULES: dict[str, tuple[str, Sequence[_Search]]] = {
    **{
        label: (side, [(side, frozenset({wanted})) for wanted in preferred])
        for label, (side, *preferred) in ((label, row.split()) for label, row in _TABLE.items())
    },
    **dict.fromkeys(("NP", "NX", "NML"), ("right", _NOUN_SEARCHES)),
}


def head_child(node: Node) -> Node:
    if len(node.children) == 1:
        return node.children[0]
    fallback, searches = _RULES.get(node.label, ("left", ()))
    labels = {child.label for child in node.children}
    for side, wanted in searches:
        if not wanted.isdisjoint(labels):
            return next(child for child in _from(side, node) if child.label in wanted)
    children = _from(fallback, node)
    return next((child for child in children if child.label[0].isalpha()), children[0])


def _from(side: str, node: Node) -> list[Node]:
    return node.children if side == "left" else node.children[::-1]


def head_leaf(node: Node) -> Node:
    """Follow head children down to a word."""
    below = node
    while below.children:
        below = below.head or head_child(below)
    node.head = below if node.children else None
    return below


def main_leaf(node: Node) -> Node:
    """Find the word that carries the meaning, past auxiliaries and subordinators."""
    below = node
    while below.children:
        below = below.main or _main_child(below)
    node.main = below if node.children else None
    return below


def _main_child(node: Node) -> Node:
    wanted = ("S", "SQ") if node.label in ("SBAR", "PRN") else ("VP",)
    inner = next((child for child in node.children if child.label in wanted), None)
    return inner if inner and node.label != "NP" else head_child(node)
