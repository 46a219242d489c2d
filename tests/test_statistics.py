import csv
import io
import math

import numpy as np
import pytest

import crfdisc
from crfdisc.statistics import inference

CAUSE, CONTRAST, PLAIN = (
    "We left because it rained. ",
    "We stayed although it rained. ",
    "The day was cold today. ",
)


@pytest.fixture
def run(cli, tmp_path):
    """Each text has 20 words. Only one of the twelve has "although"."""
    for number in range(6):
        for group, causes in (("few", number % 2), ("many", 2 + number % 2)):
            rare = (group, number) == ("few", 0)
            (tmp_path / "texts" / group).mkdir(exist_ok=True, parents=True)
            text = CAUSE * causes + CONTRAST * rare + PLAIN * (4 - causes - rare)
            (tmp_path / "texts" / group / f"{number}.txt").write_text(text)
    assert cli("segment", tmp_path / "texts", "-o", tmp_path / "run.sqlite").status == 0
    return tmp_path / "run.sqlite"


def test_a_mean_counts_the_documents_without_the_item(cli, run):
    rows = csv.DictReader(io.StringIO(cli("stats", run, "--format", "csv").out))
    found = {
        (x["item"], x["group"]): (x["documents"], x["count"], float(x["mean_per_1000"]))
        for x in rows
    }
    assert found == {
        ("because", "few"): ("6", "3", 25),
        ("because", "many"): ("6", "15", 125),
        ("although", "few"): ("6", "1", pytest.approx(50 / 6)),
        ("although", "many"): ("6", "0", 0),
    }


def test_the_figures_of_a_difference(run):
    few, many, rare, _ = crfdisc.stats(run).rows
    assert (many.low, many.high) == pytest.approx((96.26, 153.74), abs=0.01)
    assert many.p == pytest.approx(2 / math.comb(12, 6)) and many.q == pytest.approx(2 * many.p)
    assert many.effect_size == pytest.approx(0.8) and rare.q == 1
    assert (few.log_ratio, many.log_ratio) == pytest.approx((-math.log2(5), math.log2(5)))
    assert many.log_likelihood == pytest.approx(2 * (3 * math.log(3 / 9) + 15 * math.log(15 / 9)))
    assert crfdisc.stats(run, paired_by="name").rows[0].p == pytest.approx(2 / 2**6)


def test_senses_and_types_are_counted_too(cli, run):
    assert (
        "| Contingency.Cause.Reason | many | 6 | 15 | 125.00 |"
        in cli("stats", run, "--of", "sense", "--format", "markdown").out
    )
    assert [(row.item, row.count) for row in crfdisc.stats(run, of="type").rows] == [
        ("Explicit", 4),
        ("Explicit", 15),
    ]


def test_groups_by_a_column_and_too_few_documents(cli, refused, tmp_path):
    (tmp_path / "a.csv").write_text(f"Stars,text\n1,{CAUSE}\n5,{PLAIN}\n5,{CAUSE}\n")
    cli("segment", tmp_path / "a.csv", "--text-field", "text", "-o", tmp_path / "a.db")
    result = cli("stats", tmp_path / "a.db", "--by", "stars")
    assert "too few documents" in result.err and "100.00" in result.out
    assert "did you mean 'Stars'" in refused("stats", tmp_path / "a.db", "--by", "star", status=2)
    assert "repeats within" in refused("stats", tmp_path / "a.db", "--paired-by", "stars", status=2)


def bursty_rates(generator, documents, mean):
    """Most documents lack the item, and a few use it often."""
    words = generator.integers(300, 3000, documents)
    return (
        1000 * generator.poisson(generator.gamma(0.4, mean / 0.4, documents) * words / 1000) / words
    )


@pytest.mark.parametrize(
    ("sizes", "paired"),
    [
        ((10, 25), False),
        ((12, 12, 12), True),
        ((200, 400), False),
        ((120,) * 3, False),
        ((120,) * 3, True),
    ],
)
def test_alike_groups_are_rejected_one_time_in_twenty(monkeypatch, sizes, paired):
    monkeypatch.setattr(inference, "RESAMPLES", 199)
    generator = np.random.default_rng(0)
    trials = ([bursty_rates(generator, size, 3) for size in sizes] for _ in range(500))
    rejected = np.mean([inference.p_value(groups, paired=paired) <= 0.05 for groups in trials])
    assert 0.025 <= rejected <= 0.075


@pytest.mark.parametrize("size", [60, 300])
def test_a_planted_difference_is_found(monkeypatch, size):
    monkeypatch.setattr(inference, "RESAMPLES", 199)
    generator = np.random.default_rng(0)
    trials = ([bursty_rates(generator, size, mean) for mean in (2, 6)] for _ in range(100))
    assert np.mean([inference.p_value(groups, paired=False) <= 0.05 for groups in trials]) > 0.85


def test_the_rates_of_real_texts_equal_those_of_pandas(cli, corpora, tmp_path):
    pandas = pytest.importorskip("pandas")
    cli("segment", corpora / "onestop", "-o", tmp_path / "run.sqlite")
    summary = pandas.read_csv(
        io.StringIO(cli("convert", tmp_path / "run.sqlite", "--summary").out), sep="\t"
    )
    words = summary.groupby("document")["words"].first()
    counts = summary[summary.kind == "connective"].pivot(
        index="document", columns="name", values="count"
    )
    rates = 1000 * counts.reindex(words.index).fillna(0).div(words, axis=0)
    wanted = rates.groupby(lambda name: name.partition("/")[0]).mean().unstack().to_dict()
    rows = crfdisc.stats(tmp_path / "run.sqlite").rows
    assert {(row.item, row.group): row.mean_per_1000 for row in rows} == pytest.approx(wanted)
