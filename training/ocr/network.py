"""Tesseract's line network in PyTorch, with one more output: whether the ink is anything but Latin print."""

import json
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import nn

from converters.looking.network import PIXELS_A_STEP, STRIP_HEIGHT_PX


class Network(nn.Module):
    def __init__(self, weights: list[np.ndarray]) -> None:
        super().__init__()
        edges, *memories, codes = (torch.tensor(matrix, dtype=torch.float32) for matrix in weights)
        self.edges = nn.Conv2d(1, len(edges), 3, padding=1)
        # Tesseract sees ink as -1 and paper as 1. Here ink is 1 and paper is 0, which is what Conv2d pads with.
        self.edges.weight.data = -2 * edges[:, :-1].reshape(-1, 1, 3, 3).swapaxes(2, 3).contiguous()
        self.edges.bias.data = edges.sum(dim=1)
        self.down, self.onward, self.back, self.last = map(_lstm, memories)
        self.codes = nn.Linear(codes.shape[1] - 1, len(codes))
        self.codes.weight.data, self.codes.bias.data = codes[:, :-1].contiguous(), codes[:, -1].contiguous()
        self.strangeness = nn.Sequential(
            nn.Conv1d(self.down.hidden_size + self.back.hidden_size + self.last.hidden_size, 48, 1),
            nn.ReLU(),
            nn.Conv1d(48, 24, 9, padding=4),
            nn.ReLU(),
            nn.Conv1d(24, 1, 9, padding=12, dilation=3),
        )

    def forward(self, strips: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """From lines × height × width, to logits of steps × lines × codes and of steps × lines."""
        features = nn.functional.max_pool2d(self.edges(strips[:, None]), PIXELS_A_STEP).tanh()
        columns = self.down(features.permute(2, 3, 0, 1).flatten(1, 2))[1][0]
        columns = columns.reshape(-1, strips.shape[0], self.down.hidden_size)
        both_ways = self.back(self.onward(columns)[0].flip(0))[0].flip(0)
        last = self.last(both_ways)[0]
        strangeness = self.strangeness(torch.cat([columns, both_ways, last], dim=2).permute(1, 2, 0))
        return self.codes(last), strangeness[:, 0].T


class _WithChances(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, strips: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        codes, strangeness = self.network(strips)
        return codes.softmax(dim=2), strangeness.sigmoid()


def export(network: Network, alphabet: list[str], path: Path) -> None:
    names = {"input_names": ["strips"], "output_names": ["chances", "strangeness"]}
    example, axes = (torch.zeros(1, STRIP_HEIGHT_PX, 90),), {"strips": {2: "width"}}
    torch.onnx.export(_WithChances(network), example, path, dynamo=False, dynamic_axes=axes, **names)
    model = onnx.load(path)
    onnx.helper.set_model_props(model, {"alphabet": json.dumps(alphabet)})
    onnx.save(model, path)


def _lstm(gates: torch.Tensor) -> nn.LSTM:
    size = len(gates) // 4
    inputs, own, bias = gates.tensor_split([-1 - size, -1], dim=1)
    lstm = nn.LSTM(inputs.shape[1], size)
    state = {"weight_ih_l0": inputs, "weight_hh_l0": own, "bias_ih_l0": bias[:, 0], "bias_hh_l0": 0 * bias[:, 0]}
    lstm.load_state_dict(state)
    return lstm
