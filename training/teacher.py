"""A larger, slower model, which learns from the labelled sentences and then labels the others."""

import logging
from collections.abc import Iterator
from functools import cache
from random import Random
from typing import Self

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from training.passages import Label, Passage, from_spans, from_tokens, labelled_tokens, text_of

SOURCE = "FacebookAI/xlm-roberta-base"
_LAYERS, _FIXED_LAYERS, _WIDTH = 8, 3, 768
_OPEN, _PAD, _CLOSE = 0, 1, 2
_MOST_PIECES = 160
_BATCH_PIECES = 640
_STEPS = 400
_LEARNING_RATE = 1.2e-4
_SURE = 0.8
_PARTS_OF_A_LAYER = {
    "self_attn.out_proj": "attention.output.dense",
    "norm1": "attention.output.LayerNorm",
    "linear1": "intermediate.dense",
    "linear2": "output.dense",
    "norm2": "output.LayerNorm",
}

log = logging.getLogger(__name__)


class Teacher(nn.Module):
    """The first layers of XLM-RoBERTa. Only the upper ones learn."""

    def __init__(self) -> None:
        super().__init__()
        weights = load_file(hf_hub_download(SOURCE, "model.safetensors"))
        self._embeddings = {name.removeprefix("roberta.embeddings."): weights[name] for name in weights}
        self.layers = nn.Sequential(*(_layer(weights, f"roberta.encoder.layer.{n}") for n in range(_LAYERS)))
        self.layers[:_FIXED_LAYERS].requires_grad_(False)
        self.verdict = nn.Linear(_WIDTH, max(Label) + 1)
        tokenizer = Tokenizer.from_file(hf_hub_download(SOURCE, "tokenizer.json")).compile()
        self._spell = cache(lambda word: tokenizer.encode(word, add_special_tokens=False).ids[:6] or [_CLOSE])

    @torch.autocast("cpu", torch.bfloat16)
    def forward(self, pieces: Tensor) -> Tensor:
        tables = self._embeddings
        states = tables["word_embeddings.weight"][pieces] + tables["token_type_embeddings.weight"]
        states += tables["position_embeddings.weight"][2 : 2 + pieces.shape[1]]
        states = nn.functional.layer_norm(states, [_WIDTH], tables["LayerNorm.weight"], tables["LayerNorm.bias"])
        states = states.transpose(0, 1).contiguous()  # with batch_first, torch copies a fixed layer for each word
        for layer in self.layers:
            states = layer(states.bfloat16(), src_key_padding_mask=pieces == _PAD)
        logits: Tensor = self.verdict(states).float().transpose(0, 1)
        return logits

    def learn(self, sentences: list[Passage], random: Random) -> Self:
        with_values = [sentence for sentence in sentences if any(label > Label.PLAIN for _, label in sentence)]
        batches = list(self._batches(with_values + random.sample(sentences, len(sentences) // 10)))
        learning = [weight for weight in self.parameters() if weight.requires_grad]
        optimizer = torch.optim.AdamW(learning, _LEARNING_RATE, fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 25, 1 - step / _STEPS))
        for step, (_, pieces, labels) in enumerate(random.sample(batches, _STEPS)):
            loss = nn.functional.cross_entropy(self(pieces).mT, labels, ignore_index=Label.EITHER)
            optimizer.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(learning, 1.0)
            optimizer.step()
            schedule.step()
            if step % 25 == 0:
                log.info("teacher, step %d of %d: loss %.4f", step, _STEPS, loss.item())
        return self

    @torch.no_grad()
    def label(self, texts: list[str]) -> Iterator[Passage]:
        """Where it is unsure, the label is `EITHER`. Very long texts are left out."""
        self.bfloat16()
        for sentences, pieces, labels in self._batches([from_spans(text, []) for text in texts]):
            for sentence, chances, first in zip(sentences, self(pieces).softmax(2), labels >= 0, strict=True):
                scores, best = chances[first].max(1)
                yield from_tokens(text_of(sentence), map(Label, best.where(scores > _SURE, Label.EITHER).tolist()))

    def _batches(self, sentences: list[Passage]) -> Iterator[tuple[list[Passage], Tensor, Tensor]]:
        """Sentences of like length, their pieces, and a label on the first piece of each word."""
        spelled = [(sentence, *self._pieces(sentence)) for sentence in sentences]
        waiting = sorted((row for row in spelled if len(row[1]) <= _MOST_PIECES), key=lambda row: len(row[1]))
        while waiting:
            count = _BATCH_PIECES // len(waiting[-1][1])
            batch, pieces, labels = map(list, zip(*waiting[-count:], strict=True))
            del waiting[-count:]
            yield batch, pad_sequence(pieces, True, _PAD), pad_sequence(labels, True, Label.EITHER)

    def _pieces(self, sentence: Passage) -> tuple[Tensor, Tensor]:
        pieces, labels = [_OPEN], [Label.EITHER]
        for token, label, _ in labelled_tokens(sentence):
            spelling = self._spell(token[0])
            pieces += spelling
            labels += [label, *[Label.EITHER] * (len(spelling) - 1)]
        return torch.tensor([*pieces, _CLOSE]), torch.tensor([*labels, Label.EITHER])


def _layer(weights: dict[str, Tensor], prefix: str) -> nn.Module:
    layer = nn.TransformerEncoderLayer(_WIDTH, 12, 4 * _WIDTH, dropout=0, activation="gelu")
    state = {}
    for kind in ("weight", "bias"):
        attention = [weights[f"{prefix}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
        state[f"self_attn.in_proj_{kind}"] = torch.cat(attention)
        state |= {f"{ours}.{kind}": weights[f"{prefix}.{theirs}.{kind}"] for ours, theirs in _PARTS_OF_A_LAYER.items()}
    layer.load_state_dict(state)
    return layer
