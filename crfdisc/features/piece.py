"""Features of a constituent or token inside an argument, for the trimmer."""

from crfdisc.core.connectives import class_of
from crfdisc.core.heads import head_leaf
from crfdisc.core.reporting import SPEAKING
from crfdisc.core.tree import label_of
from crfdisc.features.candidates import Piece
from crfdisc.features.values import bucket, rule_of, yes_no

_OF_EVENTS = frozenset(
    """after afterward afterwards as before by earlier finally if later meanwhile next once
    previously subsequently then unless until when whenever while without""".split()
)


def piece_head(p: Piece) -> str:
    """The constituent's head word, or the token."""
    return p.document.words[head_leaf(p.node).start]


def piece_label(p: Piece) -> str:
    """The constituent's label, or the token's tag."""
    return p.node.label


def piece_place(p: Piece) -> str:
    """Whether the piece is at the beginning, inside or at the end of its argument."""
    if p.node.start <= p.indices[0]:
        return "beginning"
    return "end" if p.node.end > p.indices[-1] else "inside"


def upper_rules(p: Piece) -> str:
    """The productions of the constituent's parent and grandparent; null for a token."""
    parent = p.node.parent
    return f"{rule_of(parent)}, {rule_of(parent.parent)}" if p.node.children and parent else "null"


def role(p: Piece) -> str:
    """Arg1 or Arg2."""
    return p.role


def piece_siblings(p: Piece) -> str:
    """The labels of the piece's left and right siblings."""
    return f"{label_of(p.node.left)} {label_of(p.node.right)}"


def attribution(p: Piece) -> str:
    """The kind of attribution phrase that holds the piece, if any."""
    return p.attribution


def one_sentence(p: Piece) -> str:
    """Whether both arguments are in the connective's sentence."""
    return yes_no(p.arguments.in_one_sentence)


def piece_opening(p: Piece) -> str:
    """The punctuation mark that opens the piece or precedes it, if any."""
    words, is_word, start = p.document.words, p.document.is_word, p.node.start
    return next((words[n] for n in (start, max(0, start - 1)) if not is_word[n]), "none")


def phrase_scope(p: Piece) -> str:
    """The kind of phrase, whether it covers the connective, and whether another person speaks."""
    if not p.report:
        return "opener"
    inside = p.arguments.connective.start in p.report.content
    if not inside and p.report.kind == "lead" and p.arguments.connective.text in _OF_EVENTS:
        return "event"
    speaks = p.document.words[p.report.verb] in SPEAKING and not p.report.is_personal
    return f"{p.attribution} {yes_no(inside)} {yes_no(speaks)}"


def phrase_word(p: Piece) -> str:
    """An attribution's verb, or else the phrase's words and its first tag."""
    words = p.document.words
    if p.report:
        return words[p.report.verb][:5]
    return f"{' '.join(words[n] for n in p.extent)} {p.document.leaves[p.extent[0]].label}"


def phrase_setting(p: Piece) -> list[str]:
    """How the phrase lies in its argument, and whether it is denied or has its own subject."""
    document, report, first, last = p.document, p.report, p.extent[0], p.extent[-1]
    before = sum(document.is_word[n] for n in p.indices if n < first)
    facts = [
        f"before={bucket(before)}",
        f"rest={yes_no(any(document.is_word[n] for n in set(p.indices) - set(p.extent)))}",
        f"opens={yes_no(first == document.sentence_of(first).start)}",
        f"comma={yes_no(document.words[last + 1 : last + 2] == (',',))}",
    ]
    if report:
        subject = report.source and report.source[0] in p.extent
        facts += [f"denied={report.denied}", f"subject={yes_no(subject)} {report.is_personal}"]
    return facts


def phrase_connective(p: Piece) -> list[str]:
    """The connective, its class and its parent's label, each with the argument's role."""
    c = p.arguments.connective
    facts = c.text, class_of(c.text), label_of(c.node.parent), yes_no(p.arguments.in_one_sentence)
    return [f"{p.role} {fact}" for fact in facts]


GROUPS = {
    "clac_trimmer": [piece_head, piece_label, piece_place, upper_rules, role, piece_siblings],
    "setting": [attribution, one_sentence, piece_opening],
    "phrase": [phrase_scope, phrase_word, phrase_setting, phrase_connective],
}
