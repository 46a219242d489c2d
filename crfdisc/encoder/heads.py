"""The network's heads, which answer queries from the words' states."""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_sequence, pad_packed_sequence, pad_sequence

from crfdisc.encoder.queries import LABELLING_HEAD, Query
from crfdisc.encoder.trunk import STATE_SIZE

_HIDDEN = 256
_RECURRENT = 128


class _Head(nn.Module):
    def __init__(self, classes: Sequence[str], kinds: Sequence[str]) -> None:
        super().__init__()
        self.numbers = {label: number for number, label in enumerate(classes)}
        self._kinds = {kind: number for number, kind in enumerate(kinds, 1)}  # 0 is any other
        self.kind = nn.Embedding(len(kinds) + 1, _HIDDEN)
        nn.init.normal_(self.kind.weight, std=0.1)
        self.dropout = nn.Dropout(0.15)

    def kinds_of(self, queries: Sequence[Query]) -> Tensor:
        return self.kind.weight[[self._kinds.get(query.kind, 0) for query in queries]]


def _means(states: Tensor, spans: Sequence[Sequence[int]]) -> Tensor:
    indices = torch.tensor([index for span in spans for index in span])
    return functional.embedding_bag(
        indices, states, torch.tensor([0, *accumulate(map(len, spans[:-1]))])
    )


class SpanHead(_Head):
    """Classifies a query by the mean state of each span, and the product of the first two."""

    def __init__(self, classes: Sequence[str], kinds: Sequence[str], spans: int) -> None:
        super().__init__(classes, kinds)
        self.hidden = nn.Linear((spans + (spans > 1)) * STATE_SIZE, _HIDDEN)
        self.output = nn.Linear(_HIDDEN, len(classes))

    def forward(self, states: Tensor, queries: Sequence[Query]) -> Tensor:
        means = [_means(states, spans) for spans in zip(*(q.spans for q in queries), strict=True)]
        parts = means + [means[0] * other for other in means[1:2]]
        hidden = self.hidden(self.dropout(torch.cat(parts, dim=1))) + self.kinds_of(queries)
        scores: Tensor = self.output(self.dropout(functional.gelu(hidden))).float()
        return scores

    def loss(
        self, states: Tensor, queries: Sequence[Query], labels: Sequence[Sequence[str]]
    ) -> Tensor:
        wanted = torch.tensor([self.numbers[label] for [label] in labels])
        return functional.cross_entropy(self(states, queries), wanted, reduction="sum")


class LabellingHead(_Head):
    """A chain over a sentence's words, whose scores come from a BiLSTM that knows the connective.

    Each word scores every pair of the previous word's label and its own. So the head learns
    the places where an argument starts or ends, wherever the tree's edges are.
    """

    def __init__(self, classes: Sequence[str], kinds: Sequence[str]) -> None:
        super().__init__(classes, kinds)
        self.word = nn.Linear(STATE_SIZE, _HIDDEN)
        self.connective = nn.Linear(STATE_SIZE, _HIDDEN)
        self.side = nn.Embedding(3, _HIDDEN)
        nn.init.normal_(self.side.weight, std=0.5)
        self.lstm = nn.LSTM(_HIDDEN, _RECURRENT, bidirectional=True)
        self.hidden = nn.Linear(4 * _RECURRENT, _HIDDEN)
        self.output = nn.Linear(_HIDDEN, len(classes) ** 2)

    def forward(self, states: Tensor, queries: Sequence[Query]) -> list[Tensor]:
        """Return each query's log potentials: (word, previous label, label)."""
        signals = self.connective(_means(states, [query.spans[-1] for query in queries]))
        words, inputs = self.word(self.dropout(states)), []
        for query, signal in zip(queries, signals + self.kinds_of(queries), strict=True):
            sentence, _, connective = query.spans
            sides = [2 if n in connective else int(n > connective[0]) for n in sentence]
            inputs.append(words[list(sentence)] + self.side.weight[sides] + signal)
        packed, _ = self.lstm(pack_sequence(inputs, enforce_sorted=False))
        read, _ = pad_packed_sequence(packed, batch_first=True)
        rows, here, before = [], [], []
        for row, ((sentence, labelled, _), _) in enumerate(queries):
            places = [index - sentence[0] for index in labelled]
            rows += [row] * len(places)
            here += places
            before += [0, *places[:-1]]
        gaps = self.dropout(torch.cat([read[rows, before], read[rows, here]], dim=1))
        scores = self.output(functional.gelu(self.hidden(gaps))).float()
        size = len(self.numbers)
        return list(torch.split(scores.view(-1, size, size), [len(q.spans[1]) for q in queries]))

    def loss(
        self, states: Tensor, queries: Sequence[Query], labels: Sequence[Sequence[str]]
    ) -> Tensor:
        """Sum the negative log-likelihoods. A chain starts from label 0."""
        chains, total = self(states, queries), torch.zeros(())
        for chain, wanted in zip(chains, labels, strict=True):
            path = [self.numbers[label] for label in wanted]
            total = total - chain[range(len(path)), [0, *path[:-1]], path].sum()
        steps = pad_sequence(chains).unbind()
        lengths = torch.tensor([[len(chain)] for chain in chains])
        sums = steps[0][:, 0]
        for position, step in enumerate(steps[1:], 1):
            sums = torch.where(position < lengths, (sums[:, :, None] + step).logsumexp(1), sums)
        return total + sums.logsumexp(1).sum()


def new_head(name: str, classes: Sequence[str], kinds: Sequence[str], spans: int) -> nn.Module:
    return (
        LabellingHead(classes, kinds) if name == LABELLING_HEAD else SpanHead(classes, kinds, spans)
    )
