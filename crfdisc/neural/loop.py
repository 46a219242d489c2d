"""The training loop of both networks, with its checkpoints."""

import logging
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Generic, TypeVar

import torch
from torch import Tensor, nn

from crfdisc.core.progress import Progress

WARM_UP = 0.05

logger = logging.getLogger(__name__)
_Batch = TypeVar("_Batch")


def trainable(network: nn.Module) -> dict[str, nn.Parameter]:
    return {name: weights for name, weights in network.named_parameters() if weights.requires_grad}


def has_bfloat16() -> bool:
    """Emulated, the short format is far slower than full precision."""
    return any(has for name, has in torch.cpu.get_capabilities().items() if "bf16" in name)


class Loop(Generic[_Batch]):
    """AdamW with a linear warm-up and decay, over the batches of each epoch.

    `rates` pairs each group of parameters with its highest learning rate.
    """

    def __init__(
        self,
        network: nn.Module,
        rates: Sequence[tuple[Iterable[nn.Parameter], float]],
        epochs: Sequence[Sequence[_Batch]],
        loss: Callable[[_Batch], Tensor],
    ) -> None:
        self._network, self._epochs, self._loss, self._done = network, epochs, loss, 0
        groups = [{"params": [x for x in group if x.requires_grad]} for group, _ in rates]
        self._optimiser = torch.optim.AdamW(
            groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True
        )
        self._schedule = torch.optim.lr_scheduler.OneCycleLR(
            self._optimiser,
            [rate for _, rate in rates],
            total_steps=sum(map(len, epochs)),
            pct_start=WARM_UP,
            anneal_strategy="linear",
            cycle_momentum=False,
        )

    def run(self, until: int, checkpoint: Path | None, progress: Progress) -> None:
        """Train up to an epoch. Each one is saved to `checkpoint`, and resumed from there."""
        if checkpoint and checkpoint.exists():
            self._resume(checkpoint)
        self._network.train()
        while self._done < until:
            torch.manual_seed(self._done)
            batches = self._epochs[self._done]
            for step, batch in enumerate(batches, 1):
                self._step(batch)
                progress(f"Epoch {self._done + 1} of {len(self._epochs)}", step, len(batches))
            self._done += 1
            if checkpoint:
                self._save(checkpoint)
        self._network.eval()

    def _step(self, batch: _Batch) -> None:
        with torch.autocast("cpu", dtype=torch.bfloat16, enabled=has_bfloat16()):
            loss = self._loss(batch)
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self._network.parameters(), 2.0, foreach=True)
        self._optimiser.step()
        self._schedule.step()
        self._optimiser.zero_grad()

    def _save(self, checkpoint: Path) -> None:
        state = {
            "network": trainable(self._network),
            "optimiser": self._optimiser.state_dict(),
            "schedule": self._schedule.state_dict(),
            "done": self._done,
        }
        torch.save(state, checkpoint.with_suffix(".partial"))
        checkpoint.with_suffix(".partial").replace(checkpoint)

    def _resume(self, checkpoint: Path) -> None:
        state = torch.load(checkpoint, weights_only=True)
        self._network.load_state_dict(state["network"], strict=False)
        self._optimiser.load_state_dict(state["optimiser"])
        self._schedule.load_state_dict(state["schedule"])
        self._done = state["done"]
        logger.warning("%s: resuming after epoch %d", checkpoint, self._done)
