import itertools
import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

from crfdisc.learners.c45 import C45Classifier, estimated_errors
from crfdisc.learners.chain import Chain
from crfdisc.learners.crf import fit_crf
from crfdisc.learners.kernel import fit_kernel_svm
from crfdisc.learners.linear import BEST, fit_ranker
from crfdisc.learners.methods import CLASSIFIERS
from crfdisc.learners.rows import Encoding, entries

COLOURS = [{"colour": c, "serial": str(n)} for n, c in enumerate("rrrrggggggbbbb")]
SIGNALS = [{"r": "stop", "g": "go", "b": "wait"}[row["colour"]] for row in COLOURS]

potentials = st.lists(st.floats(-5, 5), min_size=3, max_size=3)


def test_c45_splits_many_ways_and_gain_ratio_passes_over_near_identifiers():
    rows = [{**row, "pair": str(n // 2)} for n, row in enumerate(COLOURS)]
    assert C45Classifier().fit(rows, SIGNALS).rules().splitlines()[0] == (
        "if colour = g then go (6/6)"
    )


def test_c45_backs_off_on_unseen_values_and_shares_missing_ones():
    tree = C45Classifier().fit(COLOURS, SIGNALS)
    assert list(tree.predict([{"colour": "pink"}, {"colour": "b"}])) == ["go", "wait"]
    shares = (np.array([6, 4, 4]) + 1 / 3) / 15
    assert tree.predict_proba([{"colour": None}])[0] == pytest.approx(shares)


def test_smoothing_does_not_change_the_class_of_a_case_with_a_missing_value():
    rows = [{"x": "big"}] * 10 + [{"x": str(n // 2)} for n in range(12)]
    tree = C45Classifier(confidence=None).fit(rows, ["few"] * 10 + ["most"] * 12)
    assert list(tree.predict([{"x": None}])) == ["most"]


def test_c45_learns_from_cases_with_missing_values():
    tree = C45Classifier().fit([*COLOURS, {"colour": None, "serial": "x"}], [*SIGNALS, "go"])
    assert "if colour = g then go (6.429/6.429)" in tree.rules()


def test_c45_splits_numbers_at_a_threshold():
    tree = C45Classifier().fit(np.arange(20).reshape(-1, 1), [0] * 8 + [1] * 12)
    assert tree.rules() == "if x0 > 7 then 1 (12/12)\nif x0 <= 7 then 0 (8/8)"


def test_c45_leaves_enough_cases_on_each_side_of_a_threshold():
    tree = C45Classifier(confidence=None).fit(np.arange(200).reshape(-1, 1), [1] * 6 + [0] * 194)
    assert tree.rules().splitlines()[0] == "if x0 > 9 then 0 (190/190)"


def test_c45_prunes_a_split_that_is_no_better_than_chance():
    rows, labels = [["a"]] * 6 + [["b"]] * 9 + [["c"]] * 2, [0] * 16 + [1]
    assert C45Classifier(confidence=None).fit(rows, labels).rules().count("if") == 3
    assert C45Classifier().fit(rows, labels).rules() == "if anything then 0 (16/17)"
    assert estimated_errors(6, 0, 0.25) / 6 == pytest.approx(0.206, abs=1e-3)


def test_c45_follows_the_estimator_contract():
    assert clone(C45Classifier(min_cases=3)).min_cases == 3
    assert cross_val_score(C45Classifier(), COLOURS, SIGNALS, cv=2).tolist() == [1, 1]
    with pytest.raises(NotFittedError):
        C45Classifier().predict(COLOURS)


@pytest.mark.parametrize("method", sorted(set(CLASSIFIERS) - {"convnet"}))
def test_each_classifier_learns_and_explains(method):
    learner = CLASSIFIERS[method](COLOURS, SIGNALS)
    probabilities = learner.predict_proba(COLOURS)
    assert [learner.classes[n] for n in probabilities.argmax(axis=1)] == SIGNALS
    assert probabilities.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert learner.explain(COLOURS[0], "stop") and learner.describe(3)


def test_the_kernel_svm_matches_scikit_learn_on_exclusive_or():
    rows = [{"a": a, "b": b} for a in "01" for b in "01"] * 3
    labels = [str(row["a"] != row["b"]) for row in rows]
    ours = fit_kernel_svm(rows, labels)
    plain = ours.encoding.matrix(rows)[:, 1:]
    margins = (
        SVC(kernel="poly", degree=2, gamma=1, coef0=1).fit(plain, labels).decision_function(plain)
    )
    assert ours.predict_proba(rows)[:, 1] == pytest.approx(1 / (1 + np.exp(-2 * margins)), abs=1e-3)


def test_the_ranker_prefers_what_won():
    groups = [[{"size": float(n)}, {"size": n + 1.0}] for n in range(10)]
    ranker = fit_ranker(groups, [["no", BEST]] * 10)
    assert ranker.predict_proba([{"size": 3.0}, {"size": 9.0}, {"size": 1.0}]).argmax() == 1


@given(st.lists(potentials, min_size=1, max_size=4), st.lists(potentials, min_size=3, max_size=3))
def test_the_best_labellings_are_those_of_brute_force(states, transitions):
    def score(labels):
        steps = sum(transitions[a][b] for a, b in itertools.pairwise(labels))
        return steps + sum(row[label] for row, label in zip(states, labels, strict=True))

    everything = list(itertools.product(range(3), repeat=len(states)))
    total = math.log(sum(math.exp(score(labels)) for labels in everything))
    expected = sorted((score(labels) - total for labels in everything if 1 in labels), reverse=True)
    found = list(Chain(states, transitions).labellings(required=1))
    assert [each.log_probability for each in found] == pytest.approx(expected, abs=1e-9)
    assert all(score(labels) - total == pytest.approx(log_p) for labels, log_p in found)


def test_our_decoder_gives_crfsuites_probabilities():
    crf = fit_crf([COLOURS[2:7], COLOURS[7:]], [SIGNALS[2:7], SIGNALS[7:]])
    found = crf.chain(COLOURS[3:6]).labellings(required=0)
    crf._tagger.set(COLOURS[3:6])
    for labels, log_p in found:
        theirs = crf._tagger.probability([crf.classes[n] for n in labels])
        assert math.exp(log_p) == pytest.approx(theirs, rel=1e-4)


def test_the_numpy_convnet_matches_torch():
    torch = pytest.importorskip("torch")
    from crfdisc.learners.convnet import encode, numbered
    from crfdisc.learners.convnet_training import Network

    torch.manual_seed(0)
    network = Network(torch.randn(5, 8).half().float(), maps=4, dropout=0.5, classes=2).eval()
    rows, lengths = [{"x": ["a", "b", "new"], "y": ["c"] * 9}], {"x": 5, "y": 6}
    ids = torch.tensor([encode(row, lengths, numbered("abc")) for row in rows])
    ours = network.export(["no", "yes"], list("abc"), lengths).predict_proba(rows)
    assert ours == pytest.approx(network(ids).softmax(dim=1).detach().numpy(), abs=1e-5)


names = st.sampled_from(["a", "a b", "a*b", "ab", "bias", "z"])
values = st.text("a:é", max_size=2)
tables = st.lists(
    st.dictionaries(names, values | st.lists(values) | st.integers(-3, 3)), min_size=1, max_size=5
)


@given(tables, tables)
def test_rows_are_encoded_by_the_columns_seen_in_training(seen, new):
    encoding = Encoding.fit(seen, min_count=1)
    expected = np.zeros((len(seen + new), len(encoding.columns)))
    expected[:, 0] = 1
    for number, row in enumerate(seen + new):
        for column, value in entries(row):
            if column in encoding.columns[1:]:
                expected[number, encoding.columns.index(column, 1)] += value
    assert (encoding.matrix(seen + new).toarray() == expected).all()
    assert (pickle.loads(pickle.dumps(encoding)).matrix(seen + new).toarray() == expected).all()
