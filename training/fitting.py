"""The training loop."""

import logging
from collections import defaultdict
from itertools import groupby

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from pipeline.detection.tagger_input import ENTRY, LAST_PIECE, TOKEN, Vocabulary
from training.examples import Examples
from training.network import Network
from training.passages import Label, Passage, from_spans, text_of
from training.pretrained import UNKNOWN_PIECE

_LEARNING_RATE = 2.5e-3
_RELABEL_AT = (0.25, 0.55)
_SURE = 0.75

log = logging.getLogger(__name__)


def fit(network: Network, examples: Examples, vocabulary: Vocabulary, steps: int) -> None:
    optimizer = torch.optim.AdamW(network.parameters(), _LEARNING_RATE, (0.9, 0.98), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 100, 1 - step / steps))
    unlabelled_italian = examples.real["it"]
    recent_loss = 0.0
    for step, batch in zip(range(1, steps + 1), examples.batches(), strict=False):
        loss = _loss(network(_with_words_forgotten(batch[..., :-2])), batch[..., -2], batch[..., -1])
        optimizer.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        recent_loss += loss.item()
        if step % 250 == 0:
            log.info("step %d of %d: loss %.4f", step, steps, recent_loss / 250)
            recent_loss = 0.0
        if step in (int(steps * share) for share in _RELABEL_AT):
            examples.real["it"] = _model_labelled(unlabelled_italian, network.eval(), vocabulary)
            network.train()


def _loss(logits: Tensor, labels: Tensor, begins: Tensor) -> Tensor:
    kinds = cross_entropy(logits[..., :-1].flatten(0, 1), labels.flatten(), ignore_index=Label.EITHER, reduction="sum")
    in_value = labels > Label.PLAIN
    borders = binary_cross_entropy_with_logits(logits[..., -1][in_value], begins[in_value].float(), reduction="sum")
    return (kinds + borders / 2) / max(labels.numel(), 600)


def _with_words_forgotten(rows: Tensor) -> Tensor:
    """Some words lose their lexicon entry, and a few their pieces too, so that context has to carry them."""
    rows = rows.clone()
    draw = torch.rand(rows.shape[:2])
    rows[..., ENTRY][draw < 0.12] = 0
    rows[..., LAST_PIECE:][draw < 0.04] = 0
    rows[..., LAST_PIECE][draw < 0.04] = UNKNOWN_PIECE
    return rows


@torch.no_grad()
def _model_labelled(sentences: list[Passage], network: Network, vocabulary: Vocabulary) -> list[Passage]:
    """Label the undecided stretches where the model is sure, going by a word's every occurrence as well as this one."""
    tokens = sorted((list(TOKEN.finditer(text_of(sentence))) for sentence in sentences), key=len)
    chances: dict[str, Tensor] = {}
    for _, alike in groupby(tokens, len):
        batch = list(alike)
        logits = network(torch.stack([torch.from_numpy(vocabulary.rows(sentence)) for sentence in batch]))
        chances |= zip((sentence[0].string for sentence in batch), logits[..., :-1].softmax(2), strict=True)
    by_word = defaultdict(list)
    for sentence in tokens:
        for token, chance in zip(sentence, chances[sentence[0].string], strict=True):
            if token[0][0].isupper():
                by_word[token[0]].append(chance)
    usual = {word: torch.stack(seen).mean(0) for word, seen in by_word.items()}
    return [_decided(sentence, chances[text_of(sentence)], usual) for sentence in sentences]


def _decided(sentence: Passage, chances: Tensor, usual: dict[str, Tensor]) -> Passage:
    text = text_of(sentence)
    undecided = [label is Label.EITHER for part, label in sentence for _ in part]
    verdicts = []
    for token, chance in zip(TOKEN.finditer(text), chances, strict=True):
        label = Label.PLAIN
        if undecided[token.start()]:
            score, best = ((chance + usual.get(token[0], chance)) / 2).max(0)
            label = Label(int(best)) if score > _SURE else Label.EITHER
        verdicts.append((*token.span(), label))
    runs = [list(run) for _, run in groupby(verdicts, key=lambda verdict: verdict[2])]
    return from_spans(text, [(run[0][0], run[-1][1], run[0][2]) for run in runs])
