"""Find discourse relations in English text, in the style of the Penn Discourse Treebank.

>>> import crfdisc
>>> [relation] = crfdisc.segment("We stayed at home because it was raining.")
>>> relation.arg1.text, relation.connective.text, relation.arg2.text
('We stayed at home', 'because', 'it was raining')
"""

from crfdisc.batch.reading import read, to_pandas
from crfdisc.core.annotation import Annotation
from crfdisc.core.document import Document, Sentence, Token
from crfdisc.core.errors import CrfdiscError, InputError, ModelError, UsageError
from crfdisc.core.privacy import disable_telemetry as _disable_telemetry
from crfdisc.core.relation import Attribution, Relation, RelationType, Span
from crfdisc.core.version import VERSION
from crfdisc.pipeline.analysis import Analysis
from crfdisc.pipeline.parser import Parser, load, segment
from crfdisc.scoring.scores import Scores
from crfdisc.statistics.table import Statistics, stats
from crfdisc.studies.ablation import ablate
from crfdisc.studies.comparison import Comparison, compare
from crfdisc.studies.evaluation import evaluate
from crfdisc.training.adapting import adapt
from crfdisc.training.train import train

_disable_telemetry()  # both libraries are imported later, where they are used

__version__ = VERSION
__all__ = [
    "Analysis",
    "Annotation",
    "Attribution",
    "Comparison",
    "CrfdiscError",
    "Document",
    "InputError",
    "ModelError",
    "Parser",
    "Relation",
    "RelationType",
    "Scores",
    "Sentence",
    "Span",
    "Statistics",
    "Token",
    "UsageError",
    "ablate",
    "adapt",
    "compare",
    "evaluate",
    "load",
    "read",
    "segment",
    "stats",
    "to_pandas",
    "train",
]
