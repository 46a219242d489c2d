import pytest

spacy = pytest.importorskip("spacy")

TEXT = "We didn't stay, the host said, because it rained."


def summary(doc):
    return [
        [" ".join(x.text for x in part) for part in (r.connective, r.arg1, r.arg2)]
        for r in doc._.relations
    ]


@pytest.fixture(scope="module")
def nlp():
    pipeline = spacy.blank("en")
    pipeline.add_pipe("crfdisc")
    return pipeline


def test_relations_are_spacy_spans(nlp):
    assert summary(nlp(TEXT)) == [["because", "We didn't stay", "it rained"]]
    assert summary(nlp("")) == []


def test_relations_survive_processes_and_serialisation(nlp, tmp_path):
    expected = summary(nlp(TEXT))
    assert [summary(doc) for doc in nlp.pipe([TEXT] * 4, n_process=2, batch_size=1)] == [
        expected
    ] * 4
    assert summary(spacy.tokens.Doc(nlp.vocab).from_bytes(nlp(TEXT).to_bytes())) == expected
    nlp.to_disk(tmp_path)
    assert summary(spacy.load(tmp_path)(TEXT)) == expected
