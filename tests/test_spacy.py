import json
import shutil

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


def test_a_slice_has_its_own_relations(nlp):
    doc = nlp(f"It snowed, but we came. {TEXT}")
    assert summary(doc[7:].as_doc(copy_user_data=True)) == summary(nlp(TEXT))
    assert summary(doc[:5].as_doc(copy_user_data=True)) == []


def test_joined_docs_keep_their_relations(nlp):
    docs = [nlp("It snowed, but we came."), nlp(TEXT)]
    assert summary(spacy.tokens.Doc.from_docs(docs)) == summary(docs[0]) + summary(docs[1])


@pytest.mark.parametrize("user_data", [False, True])
def test_a_docbin_keeps_relations_whole(nlp, user_data):
    packed = spacy.tokens.DocBin(docs=[nlp(TEXT)], store_user_data=user_data).to_bytes()
    [doc] = spacy.tokens.DocBin().from_bytes(packed).get_docs(spacy.blank("en").vocab)
    [relation] = doc._.relations
    assert summary(doc) == summary(nlp(TEXT))
    assert relation.attribution.source[0].text == "the host" and not relation.attribution.denied
    assert relation.roles["cause"] == relation.arg2
    assert relation.confidence == nlp(TEXT)._.relations[0].confidence


def test_relations_go_into_json_and_still_unpack(nlp):
    doc = nlp(TEXT)
    [written] = json.loads(json.dumps(doc.to_json(underscore=["relations"])))["_"]["relations"]
    assert written[:4] == ["Explicit", "because", "We didn't stay", "it rained"]
    assert summary(spacy.tokens.Doc(nlp.vocab).from_json(doc.to_json())) == summary(doc)
    kind, _, _, arg2, sense, _ = doc._.relations[0]
    assert (kind, arg2, sense) == ("Explicit", (doc[10:12],), "Contingency.Cause.Reason")


def test_a_saved_pipeline_carries_a_custom_model(toy_model, tmp_path):
    pipeline = spacy.blank("en")
    pipeline.add_pipe(
        "crfdisc", config={"model": str(shutil.copytree(toy_model, tmp_path / "own"))}
    )
    pipeline.to_disk(tmp_path / "pipeline")
    shutil.rmtree(tmp_path / "own")
    doc = spacy.load(tmp_path / "pipeline")("The baker left because the pilot slept.")
    assert summary(doc) == [["because", "The baker left", "the pilot slept"]]
