"""The dataset folder of the CoNLL-2015 and 2016 shared tasks."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from crfdisc.core.annotation import Annotation, Record
from crfdisc.core.brackets import escape, read_brackets, unescape, write_brackets
from crfdisc.core.document import Document, Sentence, Token
from crfdisc.core.errors import InputError
from crfdisc.core.tree import Parse
from crfdisc.formats.corpora import jsonl
from crfdisc.formats.corpora.gold import Skipped, gold_relations
from crfdisc.formats.corpora.raw import read_raw
from crfdisc.formats.files import child, parse_json, read_text

PARSES = ("parses.json", "pdtb-parses.json")
RELATIONS = ("relations.json", "pdtb-data.json")


def is_conll(folder: Path) -> bool:
    return child(folder, *PARSES) is not None


def read_parses(folder: Path) -> dict[str, Any]:
    path = child(folder, *PARSES) or folder / PARSES[0]
    parses = parse_json(read_text(path), str(path))
    if not isinstance(parses, dict):
        raise InputError(f"{path}: not a parses file; it must map each DocID to its sentences")
    return parses


def read_document(folder: Path, name: str, parsed: Any) -> Document:
    """Without a raw file, the text is the words set at their offsets."""
    source = f"{folder / PARSES[0]}: {name}"
    try:
        trees = [str(each.get("parsetree", "")) for each in parsed["sentences"]]
        words = [list(map(_token, each["words"])) for each in parsed["sentences"]]
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(
            f"{source}: malformed ({error!r}); each sentence needs words with character offsets"
        ) from error
    raw = (child(folder, "raw") or folder / "raw") / name
    offsets = [(token.start, token.end) for tokens in words for token in tokens]
    text = read_raw(raw, offsets) if raw.is_file() else _laid_out(words)
    sentences: list[Sentence] = []
    end = 0
    for tokens, tree in zip(words, trees, strict=True):
        if tokens:
            if any(not 0 <= token.start <= token.end <= len(text) for token in tokens):
                raise InputError(f"{source}: offsets fall outside {raw}; use the matching raw file")
            sentence = Sentence(
                sentences[-1].end if sentences else 0,
                tuple(Token(text[a:b], a, b) for _, a, b in tokens),
                opens_paragraph=not sentences or text.count("\n", end, tokens[0].start) > 1,
            )
            parse = next(read_brackets(tree, source), None)
            sentences.append(sentence.with_parse(parse, source) if parse else sentence)
            end = tokens[-1].end
    return Document(name, text if sentences else "", tuple(sentences))


def _token(word: Any) -> Token:
    form, facts = word
    return Token(
        unescape(form), int(facts["CharacterOffsetBegin"]), int(facts["CharacterOffsetEnd"])
    )


def _laid_out(words: Sequence[Sequence[Token]]) -> str:
    text = ""
    for form, start, end in (token for tokens in words for token in tokens):
        text += (
            " " * min(start - len(text), 1000)
            + form.replace("``", '"')
            .replace("''", '"')
            .ljust(min(end - start, 1000))[: end - start]
        )
    return text


def read_corpus(folder: Path, skipped: Skipped) -> Iterator[Annotation]:
    path = child(folder, *RELATIONS)
    if path is None:
        raise InputError(f"{folder}: no {RELATIONS[0]}; give a folder that has gold relations")
    records = jsonl.read_records(path)
    for name, parsed in read_parses(folder).items():
        document = read_document(folder, name, parsed)
        yield Annotation(document, gold_relations(document, records.pop(name, ()), skipped))
    skipped.update("rows of absent documents" for rows in records.values() for _ in rows)


def corpus_files(corpus: Sequence[Annotation]) -> Mapping[str, str]:
    """Lay out documents with trees as a dataset folder. Senses keep their inventory."""
    rows = [(gold.document, Record.of(relation)) for gold in corpus for relation in gold]
    relations = [
        _gold_object(document, row._replace(id=n)) for n, (document, row) in enumerate(rows)
    ]
    return {
        PARSES[0]: json.dumps({gold.document.id: _parsed(gold.document) for gold in corpus}),
        RELATIONS[0]: jsonl.lines(relations),
        "relations-no-senses.json": jsonl.lines(x | {"Type": "", "Sense": []} for x in relations),
        **{f"raw/{gold.document.id}": gold.document.text for gold in corpus},
    }


def _gold_object(document: Document, record: Record) -> dict[str, Any]:
    found = jsonl.to_object(document.id, record)
    del found["Confidence"]
    for key in jsonl.SPAN_KEYS:
        found[key]["TokenList"] = [
            [
                *document.tokens[n][1:],
                n,
                document.sentence_numbers[n],
                n - document.sentence_of(n).start,
            ]
            for n in found[key]["TokenList"]
        ]
    return found


def _parsed(document: Document) -> dict[str, Any]:
    def word(index: int) -> list[Any]:
        text, start, end = document.tokens[index]
        offsets = {"CharacterOffsetBegin": start, "CharacterOffsetEnd": end}
        return [
            escape(text),
            {**offsets, "PartOfSpeech": document.leaves[index].label, "Linkers": []},
        ]

    def tree(parse: Parse | None) -> str:
        return f"{write_brackets(parse, root='') if parse else '(())'}\n"

    sentences = [
        {
            "words": list(map(word, sentence.indices)),
            "parsetree": tree(sentence.parse),
            "dependencies": [],
        }
        for sentence in document.sentences
    ]
    return {"sentences": sentences}
