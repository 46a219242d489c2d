"""One self-contained page: the text with its connectives marked."""

import json
from bisect import bisect_left
from collections import defaultdict
from html import escape
from importlib import resources
from itertools import pairwise

from crfdisc.core.annotation import Annotation
from crfdisc.core.relation import Relation
from crfdisc.formats.escaping import visible
from crfdisc.formats.writers.text import attribution_lines


def _template() -> list[str]:
    page = resources.files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    return page.split("<!-- documents -->")


def header() -> str:
    return _template()[0]


def footer() -> str:
    return _template()[1]


def page(annotation: Annotation) -> str:
    return header() + render(annotation) + footer()


def frame(annotation: Annotation) -> str:
    """Wrap the page for a notebook, whose own styles and scripts it must not touch."""
    source = escape(page(annotation))
    settings = 'title="Relations" sandbox="allow-scripts" style="width:100%;height:26em;border:0"'
    return f'<iframe {settings} srcdoc="{source}"></iframe>'


def render(annotation: Annotation) -> str:
    """Cut the text at every span's edge, so that the page's script can colour any argument.

    A connective is no `button` element, which would break lines and the browser's Find.
    """
    document, text = annotation.document, annotation.document.text
    edges, signals, markers = {0, len(text)}, dict[int, str](), defaultdict(list)
    for relation in annotation:
        for span in filter(None, (relation.connective, relation.arg1, relation.arg2)):
            edges.update(edge for piece in span.char_spans for edge in piece)
    cuts = sorted(edges)
    for number, relation in enumerate(annotation):
        pieces = relation.connective.char_spans if relation.connective else ()
        starts = [n for a, b in pieces for n in cuts[bisect_left(cuts, a) : bisect_left(cuts, b)]]
        if starts and signals.keys().isdisjoint(starts):
            signals |= dict.fromkeys(starts, f' data-of="{number}"')
            signals[starts[0]] += _button(relation, str(relation.connective))
        else:  # its label is drawn by the style sheet, so that it is not copied with the text
            marker = (
                f'<span class="unsaid" data-of="{number}"{_button(relation, relation.type)}></span>'
            )
            markers[relation.arg2.char_spans[0][0]].append(marker)
    parts = (
        f'{"".join(markers[start])}<span data-at="{start}"{signals.get(start, "")}>'
        f"{_safe(text[start:end])}</span>"
        for start, end in pairwise(cuts)
    )
    return f"<article><h2>{_safe(document.id)}</h2><p>{''.join(parts)}</p></article>\n"


def _safe(text: str) -> str:
    return escape(visible(text.replace("\r", "")))


def _button(relation: Relation, label: str) -> str:
    facts = {
        "type": relation.type,
        "sense": relation.sense,
        "confidence": relation.confidence,
        "connective": relation.connective.char_spans if relation.connective else [],
        "arg1": relation.arg1.char_spans,
        "arg2": relation.arg2.char_spans,
        "roles": list(relation.roles),
        "attributions": list(attribution_lines(relation)),
    }
    data = escape(json.dumps(facts, separators=(",", ":")))
    return f' role="button" tabindex="0" aria-label="{_safe(label)}" data-relation="{data}"'
