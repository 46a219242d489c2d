"""Features of a verb that may attribute something."""

from crfdisc.core.reporting import DENYING, SPEAKING, THINKING
from crfdisc.features.candidates import Report
from crfdisc.features.values import Vector, bucket, rule_of, word_vector


def report_verb(r: Report) -> str:
    """The verb's first five letters."""
    return r.document.words[r.verb][:5]


def report_verb_class(r: Report) -> str:
    """Whether the verb is a known one of saying, thinking or denying."""
    classes = {"saying": SPEAKING, "thinking": THINKING, "denying": DENYING}
    return next(
        (name for name, verbs in classes.items() if r.document.words[r.verb] in verbs), "other"
    )


def report_kind(r: Report) -> str:
    """Whether the phrase is a lead, an aside, or starts with "according"."""
    return r.kind


def report_form(r: Report) -> list[str]:
    """The verb's tag, production and neighbours, its source's tag, and the marks around it."""
    words, leaves = r.document.words, r.document.leaves
    return [
        f"tag={leaves[r.verb].label}",
        f"rule={rule_of(leaves[r.verb].parent)}",
        f"next={' '.join(words[r.verb + 1 : r.verb + 2])}",
        f"source={leaves[r.source[-1]].label if r.source else 'none'}",
        f"before={' '.join(words[r.phrase.start - 1 : r.phrase.start])}",
        f"last={words[r.phrase.stop - 1]}",
        f"after={' '.join(words[r.phrase.stop : r.phrase.stop + 1])}",
        f"distance={bucket(r.phrase.stop - r.verb)}",
    ]


def report_vector(r: Report) -> Vector:
    """The encoder's vector for the verb."""
    return word_vector(r.document, r.verb)


GROUPS = {
    "report": [report_verb, report_verb_class, report_kind, report_form],
    "report_vectors": [report_vector],
}
