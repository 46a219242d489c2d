"""What the saved fixtures are compared on. The same code ran when they were saved."""

from dataclasses import replace
from pathlib import Path

import numpy as np

import crfdisc
from crfdisc.features import Arguments, Connective, Constituent, Pair, Piece
from crfdisc.features.catalogue import BUILT_IN

SAVED = Path(__file__).parent / "models"
TEXT = "the nurse left because the judge sang. If the pilot paid, the baker slept."


def story():
    return crfdisc.read(SAVED / "story.ptb")[0].document


def relations(parser, text):
    return [
        [r.type, str(r.connective), r.arg1.text, r.arg2.text, r.sense, r.confidence]
        for r in parser(text, non_explicit=True)
    ]


def candidates():
    """A few of each kind, over seeded vectors."""
    draw = np.random.RandomState(0).randint
    sentences = (
        replace(each, vectors=draw(-99, 99, (len(each.tokens), 2)).astype(np.int8))
        for each in story().sentences
    )
    document = replace(story(), sentences=tuple(sentences))
    because, however, both = (
        Connective(document, (document.words.index(x),)) for x in ("because", "however", "and")
    )
    tables = {"clusters": {"mill": "0", "union": "1", "will": "2"}, "links": {1: (0, "joint")}}
    earlier = Arguments(document, tuple(range(13)), tuple(range(16, 28)), however, **tables)
    labels = ["NON"] * (len(both.nodes) - 2) + ["Arg1", "Arg2"]
    arguments = [
        Arguments(document, (0, 1, 7, 8), (10, 11, 12), because, 0.5, ["Arg1", "NON"], **tables),
        Arguments(document, (20, 21, 22), (24, 25, 26, 27), both, 0.1, labels, 2, [earlier]),
        earlier,
    ]
    nodes = [document.leaves[1], document.leaves[2].parent, document.leaves[12].parent]
    return {
        "Connective": [because, however, both],
        "Constituent": [Constituent(c, n) for c in (because, both) for n in range(len(c.nodes))],
        "Arguments": arguments,
        "Piece": [Piece(earlier, "Arg1", earlier.arg1, node, "aside") for node in nodes],
        "Pair": [Pair(document, earlier.arg1, tuple(range(29, 43)), **tables)],
    }


def feature_values(names):
    """Compute the named features of each kind of candidate."""

    def plain(value):
        return value if isinstance(value, str | list) else np.round(np.float64(value), 3).tolist()

    return {
        kind: {name: [plain(BUILT_IN[kind][name](x)) for x in examples] for name in names[kind]}
        for kind, examples in candidates().items()
    }
