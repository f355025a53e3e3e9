"""The training loop."""

import logging
from collections.abc import Callable, Iterator

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from pipeline.detection.tagger_input import ENTRY, LAST_PIECE, UNKNOWN_PIECE
from training.examples import BATCH_TOKENS
from training.network import Network
from training.passages import Label

_LEARNING_RATE = 2.5e-3
_STEPS_A_REPORT = 250
_STEPS_A_CHECKPOINT = 4000

log = logging.getLogger(__name__)


def fit(network: Network, batches: Iterator[Tensor], steps: int, save: Callable[[], None]) -> None:
    optimizer = torch.optim.AdamW(network.parameters(), _LEARNING_RATE, (0.9, 0.98), weight_decay=0.08, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 100, 1 - step / steps))
    recent_loss = 0.0
    for step, batch in zip(range(1, steps + 1), batches, strict=False):
        with torch.autocast("cpu", torch.bfloat16):
            logits = network(_with_words_forgotten(batch[..., :-2]))
        loss = _loss(logits.float(), batch[..., -2], batch[..., -1])
        optimizer.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        recent_loss += loss.item()
        if step % _STEPS_A_REPORT == 0:
            log.info("step %d of %d: loss %.4f", step, steps, recent_loss / _STEPS_A_REPORT)
            recent_loss = 0.0
        if step % _STEPS_A_CHECKPOINT == 0 or step == steps:
            save()


def _loss(logits: Tensor, labels: Tensor, begins: Tensor) -> Tensor:
    kinds = cross_entropy(logits[..., :-1].flatten(0, 1), labels.flatten(), ignore_index=Label.EITHER, reduction="sum")
    in_value = labels > Label.PLAIN
    borders = binary_cross_entropy_with_logits(logits[..., -1][in_value], begins[in_value].float(), reduction="sum")
    return (kinds + borders / 2) / BATCH_TOKENS


def _with_words_forgotten(rows: Tensor) -> Tensor:
    """Some words lose their lexicon entry, and a few their pieces too, so that context has to carry them."""
    rows = rows.clone()
    draw = torch.rand(rows.shape[:2])
    rows[..., ENTRY][draw < 0.15] = 0
    rows[..., LAST_PIECE:][draw < 0.04] = 0
    rows[..., LAST_PIECE][draw < 0.04] = UNKNOWN_PIECE
    return rows
