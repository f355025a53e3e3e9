"""`python -m training.ocr Latin.traineddata OUT.onnx FONT_FOLDER...` builds the reader's network."""

from pathlib import Path

import numpy as np
import torch
import typer
from faker import Faker
from torch.nn import functional

from converters.looking.network import PIXELS_A_STEP
from training.ocr.lines import STRANGE_WORD, Line, Lines
from training.ocr.network import Network, export
from training.ocr.traineddata import read_traineddata

LINES_A_STEP = 16
LEARNING_RATE = 2e-3


def train(traineddata: Path, out: Path, font_folders: list[Path], steps: int = 4000, seed: int = 0) -> None:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    Faker.seed(seed)
    weights, alphabet = read_traineddata(traineddata)
    network, lines = Network(weights), Lines(font_folders, alphabet, seed)
    optimizer = torch.optim.Adam(network.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, steps, pct_start=0.03)
    losses = []
    for step in range(1, steps + 1):
        reading, telling = _losses(network, [lines.draw() for _ in range(LINES_A_STEP)], alphabet)
        optimizer.zero_grad()
        (reading + telling).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()
        schedule.step()
        losses.append((reading.item(), telling.item()))
        if step % 250 == 0 or step == steps:
            print(f"step {step}: reading and telling losses {np.mean(losses[-250:], axis=0).round(3)}", flush=True)
            export(network, alphabet, out)


def _losses(network: Network, lines: list[Line], alphabet: list[str]) -> tuple[torch.Tensor, torch.Tensor]:
    with torch.autocast("cpu", torch.bfloat16):
        codes, strangeness = network(torch.tensor(np.stack([line.strip for line in lines])))
    strange = torch.tensor(np.stack([line.strange[1::PIXELS_A_STEP] for line in lines])).T
    # What the network makes of strange writing does not matter, so those steps pass for its stand-in.
    pause, anything = len(alphabet) - 1, torch.full((len(alphabet),), -30.0)
    anything[alphabet.index(STRANGE_WORD)] = 0
    chances = torch.where(strange[..., None] > 0, anything, codes.float().log_softmax(dim=2))
    targets = torch.tensor([alphabet.index(sign) for line in lines for sign in line.text], dtype=torch.long)
    lengths = [len(chances)] * len(lines), [len(line.text) for line in lines]
    reading = functional.ctc_loss(chances, targets, *lengths, pause, "sum", zero_infinity=True) / max(len(targets), 1)
    return reading, functional.binary_cross_entropy_with_logits(strangeness.float(), strange)


if __name__ == "__main__":
    typer.run(train)
