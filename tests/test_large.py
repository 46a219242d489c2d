"""The discourse network, on a tiny base of RoBERTa's shape. Nothing is downloaded."""

import json
import pickle
import shutil
import sys

import pytest
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors

import crfdisc
from crfdisc.encoder import base

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

TEXT = "The baker left because the pilot slept. However, the nurse sang."


@pytest.fixture(scope="module")
def tiny_base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("base")
    pieces = ["<s>", "<pad>", "</s>", *sorted(pre_tokenizers.ByteLevel.alphabet())]
    tokenizer = Tokenizer(models.BPE({piece: n for n, piece in enumerate(pieces)}, []))
    tokenizer.pre_tokenizer, tokenizer.decoder = (
        pre_tokenizers.ByteLevel(False),
        decoders.ByteLevel(),
    )
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    tokenizer.save(str(folder / base.TOKENIZER))
    torch.manual_seed(0)
    config = transformers.RobertaConfig(
        vocab_size=len(pieces), hidden_size=128, num_attention_heads=2, num_hidden_layers=2,
        intermediate_size=32, max_position_embeddings=514, layer_norm_eps=1e-5, initializer_range=0.2,
    )  # fmt: skip
    transformers.RobertaForMaskedLM(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def recipe(tiny_base):
    return {
        "extends": "large",
        "encoder": {"base": str(tiny_base), "layers": 2, "adapted": 1, "epochs": 2},
    }


@pytest.fixture(scope="module")
def model(gum, recipe, tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    crfdisc.train(gum, recipe, checkpoint=folder / "run.checkpoint").save(folder / "model")
    return folder / "model"


def test_our_layers_compute_what_the_reference_does(tiny_base):
    from crfdisc.encoder.trunk import open_trunk

    trunk, ids = open_trunk(tiny_base / base.WEIGHTS, layers=2, adapted=0).eval(), [0, 40, 9, 77, 2]
    reference = transformers.RobertaModel.from_pretrained(tiny_base)(torch.tensor([ids]))
    assert torch.allclose(trunk.below_adapters(ids), reference.last_hidden_state[0], atol=1e-4)


def test_the_model_works_as_any_other(cli, gum, model):
    parser = crfdisc.load(model)
    assert crfdisc.evaluate(gum, parser)["explicit", "full"].f1 > 0.9
    assert pickle.loads(pickle.dumps(parser))(TEXT).to_dicts() == parser(TEXT).to_dicts()
    shown = cli("segment", "-", "--model", model, "--explain", stdin=TEXT.encode()).out
    assert "sense: network " in shown
    assert "[senses]" in cli("info", model).out and not parser("")


def test_the_network_itself_learns(gum, recipe):
    def score(epochs):
        alone = dict.fromkeys(("connectives", "ranker", "senses"), 0.999) | {"epochs": epochs}
        plain = {"calibrate": False, "reparse": False}
        parser = crfdisc.train(
            gum,
            recipe | {"encoder": recipe["encoder"] | alone, "training": plain},
            explicit_only=True,
        )
        return crfdisc.evaluate(gum, parser)["explicit", "full"].f1

    assert score(epochs=8) > score(epochs=1) + 0.2


def test_a_document_does_not_depend_on_its_batch(cli, gum, model):
    together = cli(
        "segment",
        gum,
        "--split",
        "dev",
        "--model",
        model,
        "--all",
        "--format",
        "jsonl",
        "--jobs",
        2,
    )
    alone = crfdisc.load(model)(crfdisc.read(gum, split="dev")[-1], non_explicit=True).to_dicts()
    assert list(map(json.loads, together.out.splitlines()))[-len(alone) :] == alone


def test_a_sentence_longer_than_a_window(model):
    text = "The baker left because " + "the pilot slept, " * 60 + "and the nurse sang."
    assert crfdisc.load(model)(text)[0].head == "because"


def test_training_resumes_to_the_same_model(gum, recipe, model, tmp_path, caplog):
    shutil.copy(model.parent / "run.early.checkpoint", tmp_path)
    resumed = crfdisc.train(gum, recipe, checkpoint=tmp_path / "run.checkpoint")
    assert "resuming after epoch 1" in caplog.text
    assert resumed(TEXT).to_dicts() == crfdisc.load(model)(TEXT).to_dicts()


def test_a_base_of_the_users_is_checked(refused, model, tiny_base, tmp_path, monkeypatch):
    monkeypatch.setenv(base.FOLDER_VARIABLE, str(shutil.copytree(tiny_base, tmp_path / "own")))
    assert crfdisc.load(model)(TEXT)
    (tmp_path / "own" / base.TOKENIZER).write_text("{}")
    assert "checksum differs" in refused("segment", "-", "--model", model)
    (tmp_path / "own" / base.WEIGHTS).unlink()
    assert "model.safetensors: missing" in refused("segment", "-", "--model", model)


def test_without_a_network_or_the_extra_there_is_one_line(refused, tmp_path, monkeypatch):
    from huggingface_hub import constants

    monkeypatch.delenv(base.FOLDER_VARIABLE, raising=False)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    assert f"or set {base.FOLDER_VARIABLE}" in refused("segment", "-", "--model", "large")
    monkeypatch.setitem(sys.modules, "safetensors", None)
    assert "[large]" in refused("segment", "-", "--model", "large", status=2)
