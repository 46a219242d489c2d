"""The tagger and span parser as a torch module. Only training imports it."""

import torch
from torch import Tensor, nn
from transformers import AutoModel

from crfdisc.syntax.word_pieces import SHAPES

HIDDEN = 256
WIDEST = 63


class SpanNetwork(nn.Module):
    """Scores every span as a constituent or not, labels spans, and tags words."""

    def __init__(self, base: str, tags: int, labels: int) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            base,
            add_pooling_layer=False,
            attention_probs_dropout_prob=0.0,
            attn_implementation="eager",  # the fused kernel's backward pass is slow on a CPU
        )
        # Frozen, so that words outside the treebank stay comparable with those in it.
        self.encoder.get_input_embeddings().requires_grad_(False)
        size = self.encoder.config.hidden_size
        self.shape = nn.Embedding(SHAPES, size, _weight=torch.zeros(SHAPES, size))
        self.width = nn.Embedding(WIDEST + 1, 1, _weight=torch.zeros(WIDEST + 1, 1))
        self.dropout = nn.Dropout(0.15)
        self.tagger = nn.Linear(size, tags)
        self.boundary = nn.Linear(2 * size, 2 * HIDDEN)
        self.bilinear = nn.Linear(HIDDEN, HIDDEN + 1)
        self.labeller = nn.Sequential(
            nn.Linear(2 * HIDDEN + 3 * size, HIDDEN), nn.GELU(), nn.Linear(HIDDEN, labels)
        )

    def encode(
        self, ids: Tensor, shapes: Tensor, firsts: Tensor, lasts: Tensor, mask: Tensor
    ) -> Tensor:
        """Return a vector for each word and each end mark: (batch, words + 2, size)."""
        embedded = self.encoder.get_input_embeddings()(ids) + self.shape(shapes)
        pieces = self.encoder(inputs_embeds=embedded, attention_mask=mask).last_hidden_state
        rows = torch.arange(ids.shape[0])[:, None]
        words: Tensor = self.dropout((pieces[rows, firsts] + pieces[rows, lasts]) / 2)
        return words

    def boundaries(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """Describe each gap between words as a span's start and as its end."""
        gaps = nn.functional.gelu(self.boundary(torch.cat([words[:, :-1], words[:, 1:]], dim=-1)))
        return gaps[..., :HIDDEN], gaps[..., HIDDEN:]

    def span_scores(self, starts: Tensor, ends: Tensor) -> Tensor:
        """Return the log-odds that (start, end) is a constituent: (batch, gaps, gaps)."""
        queries = self.bilinear(starts)
        gaps = torch.arange(starts.shape[1])
        widths = (gaps[None, :] - gaps[:, None]).clamp(0, WIDEST)
        pairs = queries[..., :HIDDEN] @ ends.transpose(1, 2) / 4
        scores: Tensor = pairs.float() + queries[..., HIDDEN:] + self.width(widths)[..., 0] - 2
        return scores

    def label_scores(self, words: Tensor, starts: Tensor, ends: Tensor, spans: Tensor) -> Tensor:
        """Score the labels of `spans`, whose rows are (sentence, start, end)."""
        row, start, end = spans[:, 0], spans[:, 1], spans[:, 2]
        totals = words.float().cumsum(dim=1)
        mean = (totals[row, end] - totals[row, start]) / (end - start)[:, None]
        parts = [starts[row, start], ends[row, end], words[row, start + 1], words[row, end], mean]
        # A batch axis makes this export as MatMul, which can be quantised, and not as Gemm.
        scores: Tensor = self.labeller(torch.cat(parts, dim=-1)[None])[0]
        return scores
