"""Fitting a correction to each of a trained model's stages."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from crfdisc.core.annotation import Annotation
from crfdisc.core.connectives import head_of
from crfdisc.features.candidates import Arguments
from crfdisc.features.catalogue import FeatureSet
from crfdisc.learners.threads import one_thread
from crfdisc.model.recipe import SECTIONS
from crfdisc.model.stages import Stages
from crfdisc.stages.antecedent import AntecedentRanker
from crfdisc.stages.classifier import Labelled
from crfdisc.stages.clauses import ClauseFinder, gold_arguments
from crfdisc.stages.connectives import ConnectiveFinder, Lexicon
from crfdisc.stages.corrected import Corrected
from crfdisc.stages.gold import gold_connectives
from crfdisc.stages.pairs import EVERY_PAIR, PairFinder, PairSenseLabeller
from crfdisc.stages.ranker import ProposalRanker
from crfdisc.stages.segmenter import constituents, gold_labels
from crfdisc.stages.senses import SenseLabeller
from crfdisc.stages.trimmer import Trimmer, phrases
from crfdisc.training.fitting import trimming_lessons

# For each stage: the correction's features, and the least freedom of their weights.
_SENSE_FEATURES = [
    "connective",
    "connective * place_in_sentence",
    "connective * right_tag",
    "connective_class",
]
_PAIR_FEATURES = ["first_words", "paragraph_breaks", "shared_words", "end_marks"]
_ANCHOR_FEATURES = ["connective", "connective_tag", "parent_category", "near_path"]
_PLANS: Mapping[str, tuple[list[str], float]] = {
    "connectives": (
        [
            "connective", "connective * pitler", "connective * lin", "connective * near_path",
            "connective * right_verb", "connective * right_rule", "connective * conjuncts",
            "connective * place_in_sentence", "connective * right_head", "connective_vector",
        ],
        0.02,
    ),
    "segmenter": (
        [
            "side * label", "side * height", "side * short_path", "side * clauses_crossed",
            "side * marks_between", "connective * side", "connective * side * label",
            "connective * side * height", "side * first_word", "side * label * attachment",
        ],
        0.01,
    ),
    "ranker": (["pattern", "connective * pattern", "span_shape", "span_edges"], 0.005),
    "antecedent": (["sentence_distance", "paragraph_breaks"], 0.1),
    "trimmer": (["role", "piece_place", "piece_label", "phrase_scope", "phrase_word"], 0.1),
    "senses": (_SENSE_FEATURES, 0.005),
    "pairs": (_PAIR_FEATURES, 0.01),
    "pair_senses": (_PAIR_FEATURES, 0.01),
    "clauses": (_ANCHOR_FEATURES, 0.02),
}  # fmt: skip


@one_thread()
def corrected(stages: Stages, corpus: Sequence[Annotation]) -> Stages:
    """Correct the stages in their order, each on the output of those before it."""
    vectors = any(s.vectors is not None for gold in corpus for s in gold.document.sentences[:1])
    new = set(_new_connectives(corpus)).difference(stages.connectives.lexicon.entries)

    def correct(name: str, examples: Labelled, **changes: Any) -> Stages:
        stage, (names, c) = getattr(stages, name), _PLANS[name]
        features = FeatureSet.choose(SECTIONS[name].candidate, names)
        features = features if vectors else features.without_vectors()
        ranks = name in ("ranker", "antecedent")
        classifier = Corrected.fit(
            stage.classifier, features, examples, c, ranks=ranks, new_connectives=new
        )
        changed: dict[str, Any] = {name: replace(stage, classifier=classifier, **changes)}
        return replace(stages, **changed)

    lexicon = Lexicon(sorted({*stages.connectives.lexicon.entries, *new}))
    stages = correct("connectives", ConnectiveFinder.examples(corpus, lexicon), lexicon=lexicon)
    cases = [case for gold in corpus for case in gold_arguments(gold, with_anchors=False)]
    proposals = [stages.propose(case.connective) for case in cases]
    if stages.ranker:
        widened = [stages.ranker.classifier.widened(x) if x else x for x in proposals]
        stages = correct(
            "ranker", ProposalRanker.examples(cases, widened, _cuttable(stages, corpus))
        )
    elif stages.segmenter and len(stages.segmenter.classifier.learner.classes) == 3:
        groups = [constituents(case.connective) for case in cases]
        stages = correct("segmenter", (groups, list(map(gold_labels, cases))))
    if stages.antecedent:
        stages = correct("antecedent", AntecedentRanker.examples(cases))
    if trimmer := stages.trimmer:
        lessons = trimming_lessons(stages, cases, stages.choose(proposals), derived=trimmer.derived)
        stages = correct(
            "trimmer", Trimmer.examples(*lessons, (trimmer.set_off_only, trimmer.phrases_only))
        )
    stages = correct("senses", _by_document(SenseLabeller.examples, corpus))
    # A document with none of the other relations was not marked for them.
    whole = [gold for gold in corpus if len(gold) > len(list(gold.explicit()))]
    whole = [
        replace(x, links=stages.links.predict(x.document) if stages.links else {}) for x in whole
    ]
    if stages.pairs and stages.pair_senses:
        across = stages.pairs.across_paragraphs
        stages = correct("pairs", PairFinder.examples(whole, stages.clusters, across))
        senses = partial(PairSenseLabeller.examples, clusters=stages.clusters, options=EVERY_PAIR)
        stages = correct("pair_senses", _by_document(senses, whole))
    return correct("clauses", ClauseFinder.examples(whole)) if stages.clauses else stages


def _by_document(
    examples: Callable[[list[Annotation]], Labelled], corpus: Sequence[Annotation]
) -> Labelled:
    parts = [examples([gold]) for gold in corpus]
    return [x for groups, _ in parts for x in groups], [x for _, labels in parts for x in labels]


def _new_connectives(corpus: Sequence[Annotation]) -> Iterator[str]:
    """Take one that is seen once only if it is no known head with a modifier."""
    uses = Counter(c.text for gold in corpus for c, _ in gold_connectives(gold))
    for text, count in uses.items():
        if count > 1 or len(head_of(text.split())) == len(text.split()):
            yield text


def _cuttable(stages: Stages, corpus: Sequence[Annotation]) -> Callable[[Arguments], set[int]]:
    """Corrected spans are trimmed ones, which the ranker must not be blamed for."""
    voices = {id(gold.document): stages.voices(gold.document) for gold in corpus}
    trims = bool(stages.trimmer and stages.trimmer.runs_last)

    def cuttable(proposal: Arguments) -> set[int]:
        found = phrases(proposal, voices[id(proposal.document)]) if trims else ()
        return {index for piece in found for index in piece.extent}

    return cuttable
