"""Turning a trained network into an int8 ONNX file."""

import tempfile
import warnings
from pathlib import Path
from typing import Any

import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from crfdisc.syntax.network import SpanNetwork
from crfdisc.syntax.parser import INPUTS, OUTPUTS, SyntaxModel
from crfdisc.syntax.training import Trained
from crfdisc.syntax.word_pieces import PieceSplitter

LOWEST_SPAN_SCORE = -0.4  # log-odds: a span under 40% is no constituent


class _Layer(nn.Module):
    """A BERT layer for one unpadded sentence. It traces to far fewer nodes than the original."""

    def __init__(self, layer: Any) -> None:
        super().__init__()
        self.layer = layer
        attention = layer.attention.self
        self.shape = (3, attention.num_attention_heads, attention.attention_head_size)
        parts = attention.query, attention.key, attention.value
        self.weight = nn.Parameter(torch.cat([part.weight for part in parts]).T.contiguous())
        self.bias = nn.Parameter(torch.cat([part.bias for part in parts]))

    def forward(self, states: Tensor) -> Tensor:
        _, heads, size = self.shape
        projected = (states @ self.weight + self.bias).reshape(-1, *self.shape)
        queries, keys, values = projected.permute(1, 2, 0, 3).unbind()
        weights = (queries @ keys.transpose(1, 2) / size**0.5).softmax(dim=-1)
        mixed = (weights @ values).transpose(0, 1).reshape(1, -1, heads * size)
        attended = self.layer.attention.output(mixed, states)
        result: Tensor = self.layer.output(self.layer.intermediate(attended), attended)
        return result


class _OneSentence(nn.Module):
    """All of inference but the choice among crossing spans."""

    def __init__(self, network: SpanNetwork) -> None:
        super().__init__()
        self.network = network
        self.layers = nn.Sequential(*map(_Layer, network.encoder.encoder.layer))

    def forward(
        self, ids: Tensor, shapes: Tensor, firsts: Tensor, lasts: Tensor
    ) -> tuple[Tensor, ...]:
        network = self.network
        table = network.encoder.get_input_embeddings()(ids)
        embedded = network.encoder.embeddings(inputs_embeds=(table + network.shape(shapes))[None])
        pieces = self.layers(embedded)
        words = (pieces[:, firsts] + pieces[:, lasts]) / 2
        starts, ends = network.boundaries(words)
        scores = network.span_scores(starts, ends)
        gaps = torch.arange(scores.shape[1])
        whole = (gaps[:, None] == 0) & (gaps[None, :] == scores.shape[1] - 1)
        likely = (scores > LOWEST_SPAN_SCORE) & (gaps[:, None] < gaps[None, :])
        spans = (likely | whole).nonzero()
        return (
            network.tagger(words[:, 1:-1])[0].argmax(dim=-1),
            spans[:, 1:],
            scores[0, spans[:, 1], spans[:, 2]],
            network.label_scores(words, starts, ends, spans).argmax(dim=-1),
            words[0, 1:-1],
            table,
        )


def export(trained: Trained) -> SyntaxModel:
    sample = PieceSplitter(trained.tokenizer)(["Tracing", "needs", "an", "unremarkable", "case"])
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        full, small = Path(folder, "full.onnx"), Path(folder, "small.onnx")
        torch.onnx.export(
            _OneSentence(trained.network).eval(),
            tuple(map(torch.tensor, sample)),
            full,
            input_names=INPUTS,
            output_names=OUTPUTS,
            dynamic_axes={name: {0: f"{name}_count"} for name in INPUTS + OUTPUTS},
            opset_version=20,
            dynamo=False,
        )
        # Seven-bit weights cannot overflow on processors that lack VNNI instructions.
        quantize_dynamic(full, small, ["MatMul", "Gather"], per_channel=True, reduce_range=True)
        return SyntaxModel(
            trained.tags, trained.labels, trained.tokenizer.encode(), small.read_bytes()
        )
