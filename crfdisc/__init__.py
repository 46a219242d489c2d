"""Find discourse relations in English text, in the style of the Penn Discourse Treebank.

>>> import crfdisc
>>> [relation] = crfdisc.segment("We stayed at home because it was raining.")
>>> relation.arg1.text, relation.connective.text, relation.arg2.text
('We stayed at home', 'because', 'it was raining')
"""

import importlib as _importlib
import typing as _typing

from crfdisc.batch.reading import read, to_pandas
from crfdisc.core.annotation import Annotation
from crfdisc.core.document import Document, Sentence, Token
from crfdisc.core.errors import CrfdiscError, InputError, ModelError, UsageError
from crfdisc.core.privacy import disable_telemetry as _disable_telemetry
from crfdisc.core.relation import Attribution, Relation, RelationType, Span
from crfdisc.core.version import VERSION
from crfdisc.pipeline.analysis import Analysis
from crfdisc.pipeline.parser import Parser, load, segment

if _typing.TYPE_CHECKING:
    from crfdisc.scoring.scores import Scores
    from crfdisc.statistics.table import Statistics, stats
    from crfdisc.studies.ablation import ablate
    from crfdisc.studies.comparison import Comparison, compare
    from crfdisc.studies.evaluation import evaluate
    from crfdisc.training.adapting import adapt
    from crfdisc.training.train import train
else:
    # The same names, imported on first use: a program that only segments need not wait for them.
    _MODULES = {
        "Scores": "scoring.scores",
        "Statistics": "statistics.table",
        "stats": "statistics.table",
        "ablate": "studies.ablation",
        "Comparison": "studies.comparison",
        "compare": "studies.comparison",
        "evaluate": "studies.evaluation",
        "adapt": "training.adapting",
        "train": "training.train",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'crfdisc' has no attribute {name!r}")
        return getattr(_importlib.import_module(f"crfdisc.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *_MODULES]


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
