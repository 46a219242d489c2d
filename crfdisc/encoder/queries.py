"""What the network's heads are asked, and what they are taught."""

from collections.abc import Sequence
from typing import NamedTuple

LABELLING_HEAD = "segmenter"
WORD_LABELS = ["Arg1", "Arg2", "NON"]


class Query(NamedTuple):
    """Spans of document tokens, the chief one last, and a category such as the connective.

    For the labelling head, the spans are the sentence, the words to label and the connective.
    """

    spans: Sequence[Sequence[int]]
    kind: str = ""


class Lesson(NamedTuple):
    """A query with its answer: one label, or one for each word."""

    head: str
    query: Query
    labels: Sequence[str]
