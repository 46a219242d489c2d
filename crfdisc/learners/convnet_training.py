"""Training the ConvNet with torch."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from crfdisc.learners.convnet import PADDING, UNKNOWN, WIDTHS, ConvNet, encode, numbered
from crfdisc.learners.rows import Floats, Row, category

LENGTH_PERCENTILE = 99.5
BATCH = 50


class Network(nn.Module):
    def __init__(self, embeddings: Tensor, maps: int, dropout: float, classes: int) -> None:
        super().__init__()
        words, size = embeddings.shape
        self.embeddings = nn.Embedding(words, size, PADDING, _weight=embeddings)
        self.banks = nn.ModuleList(nn.Conv1d(size, maps, w) for w in WIDTHS)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(len(WIDTHS) * maps, classes)

    def forward(self, ids: Tensor) -> Tensor:
        vectors = self.embeddings(ids).transpose(1, 2)
        pooled = [nn.functional.elu(bank(vectors)).amax(dim=2) for bank in self.banks]
        scores: Tensor = self.output(self.dropout(torch.cat(pooled, dim=1)))
        return scores

    def export(self, classes: list[str], vocabulary: list[str], lengths: dict[str, int]) -> ConvNet:
        weights = {name: tensor.numpy() for name, tensor in self.state_dict().items()}
        banks = range(len(WIDTHS))
        return ConvNet(
            classes,
            vocabulary,
            lengths,
            weights["embeddings.weight"].astype(np.float16),
            [np.ascontiguousarray(weights[f"banks.{n}.weight"].transpose()) for n in banks],
            np.concatenate([weights[f"banks.{n}.bias"] for n in banks]),
            weights["output.weight"].T,
            weights["output.bias"],
        )


def train_convnet(
    rows: Sequence[Row],
    labels: Sequence[str],
    pretrained: Callable[[list[str]], Mapping[str, Floats]],
    *,
    epochs: int,
    maps: int,
    dropout: float,
) -> ConvNet:
    """Start from the `pretrained` vectors of the training words; the others start at random."""
    texts = {name: [category(row[name]).split() for row in rows] for name in rows[0]}
    lengths = {
        name: max(*WIDTHS, int(np.percentile([len(text) for text in column], LENGTH_PERCENTILE)))
        for name, column in texts.items()
    }
    vocabulary = sorted({word for column in texts.values() for text in column for word in text})
    classes, numbers = sorted(set(labels)), numbered(vocabulary)
    ids = torch.tensor([encode(row, lengths, numbers) for row in rows])
    targets = torch.tensor([classes.index(label) for label in labels])

    with torch.random.fork_rng():
        torch.manual_seed(0)
        network = Network(_table(numbers, pretrained(vocabulary)), maps, dropout, len(classes))
        optimiser = torch.optim.Adam(network.parameters(), fused=True)
        for _ in range(epochs):
            for batch in torch.randperm(len(rows)).chunk(-(-len(rows) // BATCH)):
                optimiser.zero_grad()
                loss = nn.functional.cross_entropy(network(ids[batch]), targets[batch])
                torch.autograd.backward(loss)
                optimiser.step()
    return network.export(classes, vocabulary, lengths)


def _table(numbers: Mapping[str, int], known: Mapping[str, Floats]) -> Tensor:
    vectors = torch.tensor(np.array(list(known.values()), np.float32))
    table = torch.randn(len(numbers) + UNKNOWN + 1, vectors.shape[1]) * vectors.std()
    table[[numbers[word] for word in known]] = vectors
    table[[PADDING, UNKNOWN]] = 0
    return table
