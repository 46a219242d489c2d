"""One self-contained page: the text with its connectives marked."""

import json
from html import escape
from importlib import resources
from itertools import pairwise

from crfdisc.core.annotation import Annotation
from crfdisc.core.relation import Relation
from crfdisc.formats.escaping import visible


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
    """Cut the text at every span's edge, so that the page's script can colour any argument."""
    document, text = annotation.document, annotation.document.text
    owners: dict[int, Relation] = {}
    markers: dict[int, list[str]] = {}
    edges = {0, len(text)}
    for relation in annotation:
        for span in filter(None, (relation.connective, relation.arg1, relation.arg2)):
            edges.update(edge for piece in span.char_spans for edge in piece)
        if relation.connective:
            owners |= {start: relation for start, _ in relation.connective.char_spans}
        else:
            marker = _button(relation, relation.type, "class='unsaid'")
            markers.setdefault(relation.arg2.char_spans[0][0], []).append(marker)
    parts = []
    for start, end in pairwise(sorted(edges)):
        piece = _safe(text[start:end])
        piece = _button(owners[start], piece) if start in owners else piece
        parts += [*markers.get(start, ()), f'<span data-at="{start}">{piece}</span>']
    return f"<article><h2>{_safe(document.id)}</h2><p>{''.join(parts)}</p></article>\n"


def _safe(text: str) -> str:
    return escape(visible(text.replace("\r", "")))


def _button(relation: Relation, label: str, extra: str = "") -> str:
    facts = {
        "type": relation.type,
        "sense": relation.sense,
        "confidence": relation.confidence,
        "connective": relation.connective.char_spans if relation.connective else [],
        "arg1": relation.arg1.char_spans,
        "arg2": relation.arg2.char_spans,
    }
    data = escape(json.dumps(facts, separators=(",", ":")))
    return f'<button data-relation="{data}" {extra}>{label}</button>'
