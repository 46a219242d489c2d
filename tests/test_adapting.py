import json
import random
import subprocess
import sys
from dataclasses import replace

import pytest
import scipy.optimize
from threadpoolctl import threadpool_info, threadpool_limits

import crfdisc
from crfdisc.formats.files import write_files

EVENTS = ["the cells grew", "the signal faded", "the mice slept", "the gel set", "the dye spread"]
STEPS = ["treatment", "heating", "surgery", "injection", "washing"]
NEW_TEXT = "The enzyme decayed following exposure. The rats woke and the wound healed."


def pipe_row(text, words, sense):
    fields, start = ["Explicit", *[""] * 33], text.rindex(words[1])
    for column, part in zip((1, 14, 20), words, strict=True):
        at = text.index(part, start)
        fields[column] = f"{at}..{at + len(part)}"
    fields[8] = sense
    return "|".join(fields) + "\n"


def write_corpus(
    folder, temporal="Temporal.Asynchronous.Succession", causal="Contingency.Cause.Reason"
):
    """In this field, "following" is a connective and "and" is none."""
    generator = random.Random(0)
    for name in "abc":
        text = rows = ""
        for _ in range(6):
            first, second = generator.sample(EVENTS, 2)
            first, step = first.capitalize(), generator.choice(STEPS)
            text += f"{first} following {step}. "
            rows += pipe_row(text, ("following", first, step), temporal)
            text += f"{first} because {second}. "
            rows += pipe_row(text, ("because", first, second), causal)
            text += f"{first} and {second}. "
        write_files(folder, {f"raw/{name}.txt": text, f"ann/{name}.txt": rows})
    return folder


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("field"))


def summary(analysis):
    return [(r.connective.text, r.arg1.text, r.arg2.text, r.sense) for r in analysis]


@pytest.mark.parametrize("model", ["default", "clac"])
def test_a_fields_connectives_are_learned(cli, corpus, tmp_path, model):
    assert [r.head for r in crfdisc.load(model)(NEW_TEXT)] == ["and"]
    result = cli("adapt", corpus, "--model", model, "-o", tmp_path / "m")
    before, after = (float(line.split()[1]) for line in result.out.splitlines()[1:])
    assert before < 60 and after > 90 and "did not help" not in result.err
    adapted = crfdisc.load(tmp_path / "m")
    assert summary(adapted(NEW_TEXT)) == [
        ("following", "The enzyme decayed", "exposure", "Temporal.Asynchronous.Succession")
    ]
    assert adapted.about["adapted_from"]["model"] == model
    assert (
        "adapted:"
        in cli("segment", "-", "--model", tmp_path / "m", "--explain", stdin=NEW_TEXT.encode()).out
    )
    assert "[connectives]" in cli("info", tmp_path / "m").out
    assert "trained on 3 of these" in cli("evaluate", corpus, "--model", tmp_path / "m").err


def test_a_corpus_keeps_its_own_sense_names(tmp_path):
    adapted = crfdisc.adapt(write_corpus(tmp_path, "When", "Why"), cross_validate=False)
    found = adapted("It failed following exposure. We left because it rained.")
    assert [r.sense for r in found] == ["When", "Why"]


def test_one_document_teaches_a_new_connective_and_a_new_sense(tmp_path):
    [first, *_] = crfdisc.read(write_corpus(tmp_path, causal="Contingency.Mine"))
    adapted = crfdisc.adapt([first], cross_validate=False)
    found = adapted("It failed following exposure. We left because it rained.")
    assert [r.sense for r in found] == ["Temporal.Asynchronous.Succession", "Contingency.Mine"]


def test_the_quirks_of_one_document_do_no_harm(corpora, parser):
    dev = crfdisc.read(corpora / "gum", split="dev")
    [quirky] = [x for x in dev if x.document.id == "GUM_court_loan"]
    rest, adapted = [x for x in dev[::2] if x is not quirky], crfdisc.adapt([quirky])
    before, after = (crfdisc.evaluate(rest, x)["explicit", "both"].f1 for x in (parser, adapted))
    assert after > before - 0.015


def test_nothing_reviewed_changes_nothing(corpus, parser, root):
    unread = [
        replace(x, relations=(), unreviewed=frozenset(range(len(x.document.tokens))))
        for x in crfdisc.read(corpus)
    ]
    text = (root / "data" / "sample.txt").read_text()
    adapted = crfdisc.adapt(unread, cross_validate=False)
    assert adapted(text, non_explicit=True).to_dicts() == parser(text, non_explicit=True).to_dicts()


def test_it_says_when_adapting_did_not_help(parser, caplog):
    agreed = list(parser.pipe(["We left because it rained.", "It rained, but we stayed."]))
    crfdisc.adapt(agreed)
    assert "adapting did not help" in caplog.text


def test_an_adapted_model_adapts_again_without_torch(corpus, tmp_path):
    code = (
        "import sys, crfdisc; sys.modules['torch'] = None; corpus, folder = sys.argv[1:];"
        "crfdisc.adapt(corpus, cross_validate=False).save(folder);"
        "crfdisc.adapt(corpus, folder, cross_validate=False).save(folder)"
    )
    subprocess.run([sys.executable, "-c", code, corpus, tmp_path / "m"], check=True)
    again = crfdisc.load(tmp_path / "m")
    assert len(again.about["adaptations"]) == 2 and again(NEW_TEXT)[0].head == "following"


def test_train_takes_several_corpora(cli, corpus, gum, tmp_path):
    cli("train", gum, corpus, "--recipe", "clac", "--explicit-only", "-o", tmp_path / "m")
    assert crfdisc.load(tmp_path / "m").about["training_data"]["documents"] == 12 + 3


def test_two_annotators_are_compared(cli, corpus, tmp_path):
    other = write_corpus(tmp_path, temporal="Temporal.Synchronous")
    facts = json.loads(cli("evaluate", corpus, other, "--json").out)
    assert facts["explicit"]["both"]["f1"] == 1
    assert facts["agreement"] == {"shared": 36, "same_sense": 0.5, "kappa": pytest.approx(1 / 3)}
    assert "kappa" in cli("evaluate", corpus, other).out


def test_non_explicit_predictions_do_not_count_against_gold_without_any(corpus, parser):
    scores = crfdisc.evaluate(corpus, parser)
    assert scores["all", "full"] == scores["explicit", "full"]


def test_training_warns_of_a_misspelt_sense_and_of_offsets_inside_a_word(cli, tmp_path):
    corpus = write_corpus(tmp_path / "c", causal="Expansion.Conjuction")
    rows = corpus / "ann" / "a.txt"
    rows.write_text(rows.read_text().replace("|0..", "|1..", 1))
    warned = cli("train", corpus, "--recipe", "clac", "--explicit-only", "-o", tmp_path / "m").err
    assert (
        "did you mean 'Expansion.Conjunction'" in warned
        and "inside a word, such as 1 in 'T|he" in warned
    )


def test_corrections_are_fitted_on_one_thread(corpus, monkeypatch):
    minimize, threads = scipy.optimize.minimize, set()

    def watched(*arguments, **options):
        threads.update(x["num_threads"] for x in threadpool_info() if x["user_api"] == "blas")
        return minimize(*arguments, **options)

    monkeypatch.setattr(scipy.optimize, "minimize", watched)
    with threadpool_limits(2, "blas"):
        crfdisc.adapt(corpus, cross_validate=False)
    assert threads == {1}
