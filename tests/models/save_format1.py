"""Made the format-1 fixtures, with commit c6387ed installed. They are never made again.

PYTHONPATH=tests python tests/models/save_format1.py GUM
"""

import json
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

import frozen
import spacy
import toy
import transformers
from frozen import SAVED
from tokenizers.implementations import BertWordPieceTokenizer

import crfdisc
from crfdisc.features.catalogue import BUILT_IN, GROUPS


def tiny_syntax(folder):
    gum, tokenizer = toy.write_gum(folder / "gum"), BertWordPieceTokenizer()
    texts = [gold.document.text for gold in crfdisc.read(gum)]
    tokenizer.train_from_iterator([*texts, frozen.story().text])
    shape = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = transformers.BertConfig(
        vocab_size=tokenizer.get_vocab_size(), num_hidden_layers=1, **shape
    )
    transformers.set_seed(0)
    transformers.BertModel(config).save_pretrained(folder / "base")
    fast = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer._tokenizer)
    fast.save_pretrained(folder / "base")
    options = ["-o", folder / "syntax", "--base", folder / "base", "--epochs", "40"]
    subprocess.run([sys.executable, "-m", "crfdisc", "train-syntax", gum, *options], check=True)
    return folder / "syntax"


with tempfile.TemporaryDirectory() as scratch:
    open_genres = ("academic", "news", "interview", "court", "speech")
    corpus = [x for x in crfdisc.read(sys.argv[1], split="dev") if x.genre in open_genres]
    parser = crfdisc.train(corpus, SAVED / "format1-full.toml", syntax=tiny_syntax(Path(scratch)))
parser.save(SAVED / "format1-full")
expected = {
    "from trees": frozen.relations(parser, frozen.story()),
    "from text": frozen.relations(parser, frozen.TEXT),
    "features": frozen.feature_values(BUILT_IN),
    "groups": {
        kind: {name: [feature.__name__ for feature in group] for name, group in groups.items()}
        for kind, groups in GROUPS.items()
    },
}
(SAVED / "format1-full.json").write_text(json.dumps(expected) + "\n")

sentence = "We left because it rained."
(SAVED / "analysis.pickle").write_bytes(pickle.dumps(crfdisc.segment(sentence)))
nlp = spacy.blank("en")
nlp.add_pipe("crfdisc")
nlp(sentence).to_disk(SAVED / "doc.spacy")
