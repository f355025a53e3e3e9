"""The network: two layers of bidirectional LSTM over words, whose meaning comes from pretrained vectors."""

from copy import deepcopy
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from pipeline.detection.tagger import KINDS, MODEL_FORMAT, NETWORK_FILE
from pipeline.detection.tagger_input import ENTRY, GAP, GAP_COUNT, LAST_PIECE, MAX_PIECES, SHAPE, SHAPE_COUNT

PIECE_WIDTH, ENTRY_WIDTH, SHAPE_WIDTH, GAP_WIDTH = 96, 24, 24, 16
WORD_WIDTH, STATE_WIDTH = 256, 160
DROPOUT = 0.25


class Condensed(nn.Module):
    """Fixed features, learnedly reduced to a few numbers. What it learns carries over to words that it never saw."""

    def __init__(self, features: Tensor, width: int) -> None:
        super().__init__()
        self.features = features
        self.reduce = nn.Sequential(nn.Linear(features.shape[1], 192), nn.GELU(), nn.Linear(192, width), nn.Tanh())

    def forward(self, ids: Tensor) -> Tensor:
        distinct, order = ids.unique(return_inverse=True)
        distinct = nn.functional.pad(distinct, (0, -len(distinct) % 64))  # each new shape is compiled
        return nn.functional.embedding(order, self.reduce(self.features[distinct].float()).float())


class Tabulated(nn.Module):
    """Every result of a `Condensed`, at one byte a number: at run time it is a look-up."""

    table: Tensor

    def __init__(self, source: Condensed) -> None:
        super().__init__()
        results = torch.cat([source.reduce(part.float()) for part in source.features.split(8192)])
        self.register_buffer("table", (results * 127).round().to(torch.int8))

    def forward(self, ids: Tensor) -> Tensor:
        return self.table[ids].float() / 127


class Network(nn.Module):
    """Gives each token a logit for no value, one for each kind, and one for the beginning of a value."""

    def __init__(self, pieces: Tensor, lexicon: Tensor) -> None:
        super().__init__()
        self.lookups = nn.ModuleList([Condensed(pieces, PIECE_WIDTH), Condensed(lexicon, ENTRY_WIDTH)])
        self.shapes = nn.Embedding(SHAPE_COUNT, SHAPE_WIDTH)
        self.gaps = nn.Embedding(GAP_COUNT, GAP_WIDTH)
        nn.init.normal_(self.shapes.weight, std=0.1)
        self.word = nn.Sequential(
            nn.Linear(2 * PIECE_WIDTH + ENTRY_WIDTH + SHAPE_WIDTH + GAP_WIDTH, WORD_WIDTH),
            nn.ReLU(),
            nn.LayerNorm(WORD_WIDTH),
        )
        self.lower = nn.LSTM(WORD_WIDTH, STATE_WIDTH, bidirectional=True, batch_first=True)
        self.upper = nn.LSTM(2 * STATE_WIDTH, STATE_WIDTH, bidirectional=True, batch_first=True)
        self.verdict = nn.Linear(2 * STATE_WIDTH, len(KINDS) + 2)

    def forward(self, rows: Tensor) -> Tensor:
        piece_ids = rows[..., LAST_PIECE:]
        present = (piece_ids > 0).float()[..., None]
        pieces = self.lookups[0](piece_ids) * present
        parts = [
            pieces[:, :, 0],
            pieces.sum(2) / present.sum(2).clamp(min=1).sqrt(),
            self.lookups[1](rows[..., ENTRY]),
            self.shapes(rows[..., SHAPE]),
            self.gaps(rows[..., GAP]),
        ]
        lower, _ = self.lower(self._thinned(self.word(torch.cat(parts, dim=2))))
        upper, _ = self.upper(self._thinned(lower))
        logits: Tensor = self.verdict(self._thinned(lower + upper))
        return logits

    def _thinned(self, states: Tensor) -> Tensor:
        """Dropout, with one mask for a whole example."""
        if not self.training:
            return states
        return states * nn.functional.dropout(torch.ones_like(states[:, :1]), DROPOUT)


class Chances(nn.Module):
    """A network's output in the form that the tagger reads."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, rows: Tensor) -> Tensor:
        logits = self.network(rows)
        return torch.cat([logits[..., :-1].softmax(2)[..., 1:], logits[..., -1:].sigmoid()], dim=2)


@torch.no_grad()
def export(network: Network, folder: Path) -> None:
    tables = nn.ModuleList(Tabulated(lookup) for lookup in network.lookups if isinstance(lookup, Condensed))
    finished = deepcopy(network, memo={id(network.lookups): tables})
    path = folder / NETWORK_FILE
    torch.onnx.export(
        Chances(finished).eval(),
        (torch.zeros(1, 3, LAST_PIECE + MAX_PIECES, dtype=torch.int64),),
        path,
        input_names=["rows"],
        dynamic_axes={"rows": {1: "tokens"}},
        dynamo=False,
    )
    model = onnx.load(path)
    onnx.helper.set_model_props(model, {"format": MODEL_FORMAT})
    # Seven-bit weights cannot overflow the 16-bit sums of processors without VNNI, so all agree.
    quantize_dynamic(model, path, op_types_to_quantize=["LSTM"], per_channel=True, reduce_range=True)
