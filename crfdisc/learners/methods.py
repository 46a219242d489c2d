"""The learners by their names in a recipe. Those with slow imports load when they are called."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from crfdisc.learners import crf, kernel, linear, tree
from crfdisc.learners.convnet import ConvNet
from crfdisc.learners.rows import Floats, Learner, Row
from crfdisc.learners.tree import DecisionTree


def fit_c45(
    rows: Sequence[Row],
    labels: Sequence[str],
    *,
    min_cases: int = 2,
    confidence: float = 0.25,
    many_values: float = 0.3,
) -> DecisionTree:
    from crfdisc.learners.c45 import C45Classifier

    estimator = C45Classifier(min_cases=min_cases, confidence=confidence, many_values=many_values)
    return estimator.fit(rows, labels).tree_


def fit_convnet(
    rows: Sequence[Row],
    labels: Sequence[str],
    *,
    pretrained: Callable[[list[str]], Mapping[str, Floats]],
    epochs: int = 3,
    maps: int = 128,
    dropout: float = 0.5,
) -> ConvNet:
    """Train with torch. Each feature gives a list of words."""
    from crfdisc.learners.convnet_training import train_convnet

    return train_convnet(rows, labels, pretrained, epochs=epochs, maps=maps, dropout=dropout)


CLASSIFIERS: dict[str, Callable[..., Learner]] = {
    "c45": fit_c45,
    "cart": tree.fit_cart,
    "majority": tree.fit_majority,
    "logistic": linear.fit_logistic,
    "linear_svm": linear.fit_linear_svm,
    "kernel_svm": kernel.fit_kernel_svm,
    "convnet": fit_convnet,
}
"""Methods that decide each candidate on its own."""
METHODS: dict[str, Callable[..., Learner]] = {
    **CLASSIFIERS,
    "crf": crf.fit_crf,
    "ranker": linear.fit_ranker,
}


def learner_defaults(method: str) -> dict[str, Any]:
    """List the settings of a method's learner that a recipe may change."""
    parameters = inspect.signature(METHODS[method]).parameters.values() if method in METHODS else []
    return {
        p.name: p.default
        for p in parameters
        if p.kind is p.KEYWORD_ONLY and p.default is not p.empty
    }
