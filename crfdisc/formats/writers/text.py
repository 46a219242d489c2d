"""Relations laid out for reading in a terminal."""

from collections.abc import Iterator

from crfdisc.core.annotation import Annotation
from crfdisc.core.relation import Relation, Span, sentence_number
from crfdisc.formats.escaping import one_line

_BOLD, _DIM, _BLUE, _YELLOW = "1", "2", "34", "33"


def render(annotation: Annotation, *, colour: bool = False) -> str:
    def styled(text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if colour else text

    document, blocks = annotation.document, []
    for relation in annotation:
        sentence = sentence_number(relation)
        signal = pieces(relation.connective) if relation.connective else f"({relation.type})"
        confidence = "" if relation.confidence is None else f"  {relation.confidence:.2f}"
        blocks.append(
            f"{styled(f'{one_line(document.id)}:{sentence}', _DIM)}  {styled(signal, _BOLD)}  "
            f"{one_line(relation.sense)}{styled(confidence, _DIM)}\n"
            f"  Arg1  {styled(pieces(relation.arg1), _BLUE)}\n"
            f"  Arg2  {styled(pieces(relation.arg2), _YELLOW)}\n"
        )
        blocks += [f"  {styled(line, _DIM)}\n" for line in attribution_lines(relation)] + ["\n"]
    return "".join(blocks)


def attribution_lines(relation: Relation) -> Iterator[str]:
    """Say who asserts the relation, or one of its arguments."""
    scopes = {
        "": relation.attribution,
        " (Arg1)": relation.arg1_attribution,
        " (Arg2)": relation.arg2_attribution,
    }
    for scope, said in scopes.items():
        if said:
            spans = sorted(filter(None, (said.source, said.cue)), key=lambda span: span.indices)
            words = " ".join(map(pieces, spans))
            yield f"{'Denied' if said.denied else 'From'}  {words}{scope}"


def pieces(span: Span) -> str:
    """Write a span on one line, with dots at its gaps."""
    return one_line(" ... ".join(span.document.text[start:end] for start, end in span.char_spans))
