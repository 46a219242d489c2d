"""RoBERTa's layers, frozen, with low-rank adapters (Hu et al. 2021) on the upper ones."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from crfdisc.neural.loop import has_bfloat16

STATE_SIZE = 384
RANK = 32

_HEAD_SIZE = 64
_FIRST_POSITION = 2
_ADAPTED = {
    "attend": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "gather": ("attention.output.dense",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
}

Weights = Mapping[str, Tensor]


def _frozen(module: nn.Module, base: Weights, *names: str) -> nn.Module:
    """Give a module the base's weights of these names, stacked."""
    stacked = {key: torch.cat([base[f"{x}.{key}"] for x in names]) for key in module.state_dict()}
    module.load_state_dict(stacked, assign=True)
    return module.requires_grad_(False)


def _norm(base: Weights, name: str) -> nn.Module:
    return _frozen(nn.LayerNorm(len(base[f"{name}.bias"])), base, name)


class Adapted(nn.Module):
    """A frozen linear map, plus a learned one of low rank if `rank` is not 0."""

    def __init__(self, base: Weights, names: Sequence[str], rank: int) -> None:
        super().__init__()
        outputs, inputs = base[f"{names[0]}.weight"].shape
        outputs *= len(names)
        self.base = _frozen(nn.Linear(inputs, outputs, device="meta"), base, *names)
        self.rank = rank
        if rank:
            self.down = nn.Parameter((2 * torch.rand(rank, inputs) - 1) / inputs**0.5)
            self.up = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, states: Tensor) -> Tensor:
        result: Tensor = self.base(states)
        return result.addmm(states @ self.down.T, self.up.T) if self.rank else result

    def merge(self) -> None:
        """Fold the adapter into the base, so that applying it costs nothing."""
        if self.rank:
            self.base.get_parameter("weight").data += self.up.data @ self.down.data
            self.rank = 0


class Layer(nn.Module):
    """A transformer layer over windows laid end to end, which spares the padding."""

    def __init__(self, base: Weights, number: int, rank: int) -> None:
        super().__init__()
        prefix = f"roberta.encoder.layer.{number}"
        self.attend, self.gather, self.widen, self.narrow = (
            Adapted(base, [f"{prefix}.{name}" for name in names], rank)
            for names in _ADAPTED.values()
        )
        self.first_norm = _norm(base, f"{prefix}.attention.output.LayerNorm")
        self.second_norm = _norm(base, f"{prefix}.output.LayerNorm")
        self.dropout = nn.Dropout(0.1 if rank else 0.0)

    def forward(self, states: Tensor, sizes: list[int]) -> Tensor:
        mixed = torch.cat([_attention(x) for x in torch.split(self.attend(states), sizes)])
        states = self.first_norm(states + self.dropout(self.gather(mixed)))
        change = self.narrow(functional.gelu(self.widen(states)))
        result: Tensor = self.second_norm(states + self.dropout(change))
        return result


def _attention(projected: Tensor) -> Tensor:
    length = len(projected)
    queries, keys, values = projected.reshape(length, 3, -1, _HEAD_SIZE).permute(1, 2, 0, 3)
    weights = (queries / _HEAD_SIZE**0.5 @ keys.transpose(1, 2)).softmax(dim=-1)
    mixed: Tensor = (weights @ values).transpose(0, 1).reshape(length, -1)
    return mixed


class Trunk(nn.Module):
    """From word pieces to their states, through the base's first `layers` layers."""

    def __init__(self, base: Weights, layers: int, adapted: int) -> None:
        super().__init__()
        prefix = "roberta.embeddings"
        self.pieces, self.positions, self.types = (
            nn.Parameter(base[f"{prefix}.{name}_embeddings.weight"], requires_grad=False)
            for name in ("word", "position", "token_type")
        )
        self.norm = _norm(base, f"{prefix}.LayerNorm")
        self.lower = nn.ModuleList(Layer(base, n, 0) for n in range(layers - adapted))
        self.upper = nn.ModuleList(Layer(base, n, RANK) for n in range(layers - adapted, layers))
        self.projection = nn.Linear(self.pieces.shape[1], STATE_SIZE)

    def below_adapters(self, ids: list[int]) -> Tensor:
        """Run one window through the layers that training never changes."""
        positions = self.positions[_FIRST_POSITION : _FIRST_POSITION + len(ids)]
        states: Tensor = self.norm(self.pieces[ids] + positions + self.types[0])
        for layer in self.lower:
            states = layer(states, [len(ids)])
        return states

    def forward(self, windows: Sequence[Tensor]) -> Tensor:
        """Go on from `below_adapters`, and return the windows' states end to end."""
        states = torch.cat([window.to(self.pieces) for window in windows])
        for layer in self.upper:
            states = layer(states, list(map(len, windows)))
        result: Tensor = self.projection(states).cpu()  # the heads are small, and stay on the CPU
        return result

    def merge(self) -> None:
        """Ready the trunk for applying, in the precision that it was trained in."""
        for module in self.requires_grad_(False).eval().modules():
            if isinstance(module, Adapted):
                module.merge()
                if self.pieces.is_cpu and has_bfloat16():
                    module.bfloat16()

    def word_states(self, ids: list[int], firsts: list[int]) -> NDArray[np.float16]:
        with torch.autocast("cpu", dtype=torch.bfloat16, enabled=has_bfloat16()):
            states: NDArray[np.float16] = self([self.below_adapters(ids)])[firsts].half().numpy()
        return states


def open_trunk(weights: Path, layers: int, adapted: int) -> Trunk:
    """Load the base, on a GPU if there is one."""
    return Trunk(load_file(weights), layers, adapted).to(
        "cuda" if torch.cuda.is_available() else "cpu"
    )
