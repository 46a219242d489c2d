"""The model format: every name that a folder stores, and how older folders are brought up to date.

Classes and their attributes may be renamed, but the stored names here never change. A new
name needs a default in its class. Any other change needs a new version with a migration.
Features are stored by name too, so what they compute is also fixed.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from crfdisc.encoder.network import DiscourseEncoder, Head
from crfdisc.learners import convnet, crf, kernel, linear, rows, tree
from crfdisc.model.stages import Stages
from crfdisc.stages.antecedent import AntecedentRanker
from crfdisc.stages.attributions import AttributionFinder
from crfdisc.stages.classifier import Classifier
from crfdisc.stages.clauses import ClauseFinder
from crfdisc.stages.confidence import Calibrator
from crfdisc.stages.connectives import ConnectiveFinder, Lexicon
from crfdisc.stages.corrected import Corrected
from crfdisc.stages.links import LinkParser
from crfdisc.stages.mixed import Mixed, MixedLabellings
from crfdisc.stages.pairs import PairFinder, PairSenseLabeller
from crfdisc.stages.ranker import ProposalRanker
from crfdisc.stages.rules import PositionClassifier
from crfdisc.stages.segmenter import Segmenter
from crfdisc.stages.senses import SenseLabeller
from crfdisc.stages.trimmer import Trimmer
from crfdisc.syntax.parser import SyntaxModel

FORMAT_VERSION = 1

Stored = dict[str, Any]
MIGRATIONS: Mapping[int, Callable[[Stored], Stored]] = {}
"""For each older version, what turns one of its stored objects into the next version's."""


class Kind(NamedTuple):
    """A class, and the attribute that each stored name stands for."""

    type: type
    attributes: Mapping[str, str]


def _kind(made: type, same: str = "", **renamed: str) -> Kind:
    return Kind(made, renamed | {name: name for name in same.split()})


def _stage(made: type, same: str = "") -> Kind:
    return _kind(made, same, judge="classifier")


KINDS = {
    "stages": _kind(
        Stages,
        """connectives senses position segmenter ranker antecedent trimmer links pairs pair_senses
        clauses calibrator clusters altlex attributions trimmed_calibrator sense_calibrator""",
    ),
    "syntax": _kind(SyntaxModel, "tags labels tokenizer network"),
    "connectives": _stage(ConnectiveFinder, "lexicon threshold subordinator_threshold"),
    "lexicon": _kind(Lexicon, "entries"),
    "position": _stage(PositionClassifier),
    "segmenter": _stage(Segmenter),
    "proposal_ranker": _stage(ProposalRanker, "count"),
    "antecedent": _stage(AntecedentRanker),
    "trimmer": _stage(Trimmer, "threshold set_off_only phrases_only derived"),
    "attributions": _stage(AttributionFinder, "threshold"),
    "senses": _stage(SenseLabeller),
    "links": _stage(LinkParser, "labeller"),
    "pairs": _stage(PairFinder, "threshold across_paragraphs"),
    "pair_senses": _stage(PairSenseLabeller),
    "clauses": _stage(ClauseFinder, "threshold"),
    "mixed": _kind(Mixed, "features learner head share"),
    "mixed_labellings": _kind(MixedLabellings, "features learner head share"),
    "corrected": _kind(Corrected, "features learner base renames"),
    "head": _kind(Head, "name classes kinds spans weights"),
    "discourse_encoder": _kind(DiscourseEncoder, "base checksums layers adapted weights"),
    "calibrator": _kind(Calibrator, "model of_senses"),
    "judge": _kind(Classifier, "features learner"),
    "encoding": _kind(rows.Encoding, "columns vectors"),
    "linear": _kind(linear.Linear, "classes encoding weights"),
    "ranker": _kind(linear.Ranker, "classes encoding weights"),
    "kernel_svm": _kind(
        kernel.KernelSvm, "classes encoding values columns starts width coefficients intercepts"
    ),
    "tree": _kind(tree.DecisionTree, "classes forks one_hot"),
    "fork": _kind(tree.Fork, "counts feature threshold branches"),
    "crf": _kind(crf.Crf, "classes transitions model"),
    "convnet": _kind(
        convnet.ConvNet,
        "classes vocabulary lengths embeddings filters filter_biases output output_biases",
    ),
}
SUFFIXES = {"tokenizer": ".json", "network": ".onnx", "model": ".crfsuite"}
"""For the stored names whose bytes get a file of their own."""
