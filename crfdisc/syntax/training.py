"""Fine-tuning the tagger and span parser on treebanks."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer

from crfdisc.core.progress import Progress
from crfdisc.core.tree import Parse
from crfdisc.neural.loop import Loop
from crfdisc.syntax.network import SpanNetwork
from crfdisc.syntax.word_pieces import MAX_PIECES, PieceSplitter, WordPieces

BATCH_PIECES = 800
ENCODER_RATE, HEAD_RATE = 2.5e-4, 1.5e-3
MASKED_SHARE = 0.05
EXTRA_SHARE = 0.3  # of the first treebank's words, drawn afresh from the others each epoch
IGNORED = -100


class Trained(NamedTuple):
    network: SpanNetwork
    tokenizer: str
    tags: list[str]
    labels: list[str]


class _Example(NamedTuple):
    pieces: WordPieces
    tags: list[int]
    spans: list[tuple[int, int, int]]


def train_network(
    treebanks: Sequence[Sequence[Parse]],
    *,
    base: str,
    epochs: int,
    checkpoint: Path,
    progress: Progress,
) -> Trained:
    """Train on the first treebank, which sets tags and labels, with samples of the others.

    The state after each epoch goes to `checkpoint`, and training resumes from there.
    """
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(base).backend_tokenizer.to_str()
    splitter = PieceSplitter(tokenizer)
    tags = sorted({tag for parse in treebanks[0] for tag in parse.tags})
    phrases = {bracket.label for parse in treebanks[0] for bracket in parse.brackets}
    chains = Counter(chain for parse in treebanks[0] for chain in _chains(parse, phrases).values())
    labels = sorted(chain for chain, count in chains.items() if count > 2 or " " not in chain)
    main, *others = (list(_examples(bank, splitter, tags, labels)) for bank in treebanks)
    extra = [example for bank in others for example in bank]

    network = SpanNetwork(base, len(tags), len(labels))
    heads = [x for name, x in network.named_parameters() if not name.startswith("encoder.")]
    loop = Loop(
        network,
        [(network.encoder.parameters(), ENCODER_RATE), (heads, HEAD_RATE)],
        [_batches(main, extra, random.Random(epoch)) for epoch in range(epochs)],
        lambda batch: _loss(network, batch, splitter.mask),
    )
    loop.run(epochs, checkpoint, progress)
    return Trained(network, tokenizer, tags, labels)


def _chains(parse: Parse, phrases: set[str]) -> dict[tuple[int, int], str]:
    """Collapse the brackets over each span into one label, such as 'S VP'."""
    chains: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
    for start, end, label in parse.brackets:
        if label in phrases:
            chains[start, end].append(label)
    return {span: " ".join(chain) for span, chain in chains.items()}


def _examples(
    treebank: Iterable[Parse], splitter: PieceSplitter, tags: list[str], labels: list[str]
) -> Iterator[_Example]:
    tag_ids = {tag: number for number, tag in enumerate(tags)}
    label_ids = {label: number for number, label in enumerate(labels)}
    phrases = {phrase for label in labels for phrase in label.split()}
    for parse in treebank:
        pieces = splitter(parse.words)
        chains = _chains(parse, phrases)
        if chains and len(pieces.ids) <= MAX_PIECES:
            spans = [(*span, label_ids.get(chain, IGNORED)) for span, chain in chains.items()]
            yield _Example(pieces, [tag_ids.get(tag, IGNORED) for tag in parse.tags], spans)


def _batches(
    main: list[_Example], extra: list[_Example], generator: random.Random
) -> list[list[_Example]]:
    """Group one epoch's sentences by length, so that little is padding."""
    chosen = list(main)
    budget = EXTRA_SHARE * sum(len(example.tags) for example in main)
    for example in generator.sample(extra, len(extra)):
        budget -= len(example.tags)
        if budget < 0:
            break
        chosen.append(example)
    chosen.sort(key=lambda example: len(example.pieces.ids) * generator.uniform(0.95, 1.05))
    batches: list[list[_Example]] = [[]]
    for example in chosen:
        if batches[-1] and (len(batches[-1]) + 1) * len(example.pieces.ids) > BATCH_PIECES:
            batches.append([])
        batches[-1].append(example)
    generator.shuffle(batches)
    return batches


def _padded(rows: Iterable[Sequence[int]], fill: int = 0) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=fill)


def _loss(network: SpanNetwork, batch: list[_Example], mask_id: int) -> Tensor:
    ids, shapes, firsts, lasts = map(_padded, zip(*(item.pieces for item in batch), strict=True))
    present = _padded([1] * len(example.pieces.ids) for example in batch)
    ids = ids.masked_fill(torch.rand(ids.shape) < MASKED_SHARE, mask_id)
    words = network.encode(ids, shapes, firsts, lasts, present)
    starts, ends = network.boundaries(words)
    scores = network.span_scores(starts, ends)

    gold = torch.tensor([(row, *span) for row, item in enumerate(batch) for span in item.spans])
    targets = torch.zeros_like(scores)
    targets[gold[:, 0], gold[:, 1], gold[:, 2]] = 1
    lengths = torch.tensor([len(example.tags) for example in batch])
    gaps = torch.arange(scores.shape[1])
    real = (gaps[:, None] < gaps[None, :]) & (gaps[None, None, :] <= lengths[:, None, None])

    tags = _padded((example.tags for example in batch), IGNORED)
    labels = network.label_scores(words, starts, ends, gold)
    total = (
        binary_cross_entropy_with_logits(scores[real], targets[real], reduction="sum")
        + 0.5 * cross_entropy(labels, gold[:, 3], reduction="sum")
        + 0.5 * cross_entropy(network.tagger(words[:, 1:-1]).transpose(1, 2), tags, reduction="sum")
    )
    return total / lengths.sum()
