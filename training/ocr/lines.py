"""Draws strips to learn from."""

from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from converters.looking.network import BASELINE_PX, CAPITAL_PX, MARGIN_PX, SQUEEZE, STRIP_HEIGHT_PX, toned
from training.ocr import wear
from training.ocr.phrases import Phrases

# The benchmark's fonts (Carlito, Caladea, Noto's Latin ones, DejaVu Sans Mono) and its handwriting are left out.
PRINT = (
    "LiberationS*", "LiberationMono*", "NimbusSans-*", "NimbusRoman*", "NimbusMono*", "NimbusSansNarrow*", "FreeSans*",
    "FreeSerif*", "FreeMono*", "DejaVuSans.ttf", "DejaVuSans-*", "DejaVuSerif*", "C059*", "P052*", "URWBookman*",
    "URWGothic*", "OpenSans-*", "Roboto-[RBM]*", "Lato-[RB]*", "Inter-[RSM]*", "Courier Prime*", "EBGaramond12-[RI]*",
    "cmun[rs][ms].ttf", "cmuntt.ttf", "OCRB.otf", "LiberationSans-*", "LiberationSerif-*", "NimbusSans-*",
)  # fmt: skip
HANDS = (
    "BecauseWe*", "BecauseWe*", "Breip.ttf", "DancingScript*", "Delphine.ttf", "Ecolier*", "Humor-Sans.ttf", "dkg*",
    "dkg*", "Kaushan*", "Purisa*", "Leckerli*",
)  # fmt: skip
SCRIPTS = {
    "Noto*Arabic-*": (0x627, 0x63A), "NotoS*Hebrew-*": (0x5D0, 0x5EA), "Noto*Devanagari-*": (0x905, 0x939),
    "NotoS*Thai-*": (0xE01, 0xE2E), "Noto*Georgian-*": (0x10D0, 0x10F0), "Noto*Armenian-*": (0x561, 0x586),
    "wqy-microhei.ttc": (0x4E00, 0x9FA5), "wqy-micro*.ttc": (0xAC00, 0xD7A3), "wqy-*.ttc": (0x3041, 0x30F6),
}  # fmt: skip
DRAWN_CAPITAL_PX, DRAWN_BASELINE_PX, DRAWN_HEIGHT_PX = 28, 44, 64
WIDTH_PX = 384
STRANGE_WORD = "ʻ"
"""A sign that the network knows and that pages hardly use."""


class Line(NamedTuple):
    strip: np.ndarray
    text: str
    strange: np.ndarray
    """For each column, whether it holds any writing but Latin print."""


class Lines:
    def __init__(self, font_folders: list[Path], alphabet: list[str], seed: int) -> None:
        self._random, self._noise = Random(seed), np.random.default_rng(seed)
        self._phrases, self._alphabet = Phrases(self._random, alphabet), set(alphabet)
        files = sorted(file for folder in font_folders for file in folder.rglob("*.[ot]t[fc]"))
        self._fonts = {name: [file for file in files if file.match(name)] for name in (*PRINT, *HANDS, *SCRIPTS)}
        if missing := [name for name, found in self._fonts.items() if not found]:
            raise SystemExit(f"No font matches {', '.join(missing)}. docs/scans.md lists the packages.")

    def draw(self) -> Line:
        random = self._random
        zoom = CAPITAL_PX / DRAWN_CAPITAL_PX * random.choice((1, 1, 1, 1.15, 0.85)) * random.uniform(0.92, 1.08)
        stretch = zoom * SQUEEZE * random.uniform(0.88, 1.12)
        screen_px = random.randint(10, 16) if random.random() < 0.15 else 0
        ink, text, strange = self._written(round(WIDTH_PX / stretch), round(MARGIN_PX / stretch), screen_px)
        ink = wear.cluttered(ink, DRAWN_BASELINE_PX, self._noise)
        if not screen_px:
            ink = wear.worn(wear.shaken(ink, self._noise, random.uniform(0, 0.35), 0), DRAWN_CAPITAL_PX, self._noise)
        ink = cv2.resize(ink, (WIDTH_PX, round(DRAWN_HEIGHT_PX * zoom)), interpolation=cv2.INTER_CUBIC)
        drop = BASELINE_PX - DRAWN_BASELINE_PX * zoom + random.gauss(0, 1)
        placing = np.array([[1, 0, 0], [tilt := random.gauss(0, 0.003), 1, drop - tilt * WIDTH_PX / 2]])
        ink = cv2.warpAffine(
            cv2.GaussianBlur(ink, (0, 0), random.uniform(0.4, 1.1)), placing, (WIDTH_PX, STRIP_HEIGHT_PX)
        )
        strip = toned(np.uint8(np.clip(200 * ink, 0, 255))) ** random.uniform(0.8, 1.25)
        return Line(strip, text, cv2.resize(strange[None], (WIDTH_PX, 1), interpolation=cv2.INTER_NEAREST)[0])

    def _written(self, width: int, x: int, screen_px: int) -> tuple[np.ndarray, str, np.ndarray]:
        random, words, end = self._random, [], width - x
        ink, strange = np.zeros((DRAWN_HEIGHT_PX, width), np.float32), np.zeros(width, np.float32)
        font, strange_share = self._font(PRINT), random.choices((0, 0.4, 1), (70, 18, 12))[0]
        capitals, space = random.random() < 0.2, random.uniform(0.55, 1.35)
        for _ in range(2 if random.random() < 0.06 else 9):
            if is_strange := random.random() < strange_share:
                text, word = STRANGE_WORD, self._strange_word(font)
            else:
                text, word = self._printed_word(font, capitals, screen_px)
            if x + word.shape[1] <= end:
                ink[:, x : x + word.shape[1]], strange[x : x + word.shape[1]] = word, is_strange
                words += text.split()
                x += word.shape[1] + round(_sized(font).getlength(" ") * space * (1 + 2 * (random.random() < 0.1)))
            if end - x < 40:
                break
        return ink, " ".join(words), strange

    def _printed_word(self, font: Path, capitals: bool, screen_px: int) -> tuple[str, np.ndarray]:
        if self._random.random() < 0.025:
            return "", self._furniture()
        text = self._phrases.latin()
        text = "".join(sign for sign in (text.upper() if capitals else text) if sign in self._alphabet)
        text = "".join(filter(_signs(font).__contains__, text))
        return text, _on_screen(text, font, screen_px) if screen_px else _drawn(text, font)

    def _furniture(self) -> np.ndarray:
        """The side of a table cell, or a check box."""
        if self._random.random() < 0.5:
            return np.ones((DRAWN_HEIGHT_PX, self._random.randint(2, 4)), np.float32)
        side, box = self._random.randint(24, 36), np.zeros((DRAWN_HEIGHT_PX, 40), np.float32)
        return cv2.rectangle(box, (1, 47 - side), (side + 1, 47), (1,), self._random.randint(1, 3))

    def _strange_word(self, font: Path) -> np.ndarray:
        random, kind = self._random, self._random.random()
        if kind < 0.2:
            font = font if {"ж", "ή"} <= _signs(font) else self._font(("LiberationS*",))
            return _drawn(self._phrases.cyrillic_or_greek(), font)
        if kind < 0.34:
            script = random.choice(list(SCRIPTS))
            return _drawn(self._phrases.gibberish(*SCRIPTS[script]), self._font((script,)))
        text = self._phrases.latin().encode("ascii", "ignore").decode()[:16].ljust(3, "e")
        if kind < 0.4:
            return np.roll(np.rot90(_drawn(text, font), 2), -4, axis=0)
        if kind < 0.46:
            sideways = (np.rot90(_drawn(sign, font)[12:50]) for sign in text[:4])
            return np.hstack([cv2.resize(letter, (30, DRAWN_HEIGHT_PX)) for letter in sideways])
        if kind < 0.53:
            return wear.smudged(_drawn(text, font), self._noise)
        if kind < 0.59:
            return wear.shaken(_drawn(text, self._font(("NimbusSans-*", "Lato-[RB]*"))), self._noise, 2.4, 0)
        return wear.shaken(
            _drawn(text, self._font(HANDS)), self._noise, random.uniform(0, 2), random.uniform(-0.1, 0.3)
        )

    def _font(self, names: tuple[str, ...]) -> Path:
        """Upright cuts are the most usual."""
        files = self._fonts[self._random.choice(names)]
        weights = [1 if any(cut in file.name for cut in ("Ital", "Obli", "Light", "Extra")) else 4 for file in files]
        return self._random.choices(files, weights)[0]


def _drawn(text: str, font: Path) -> np.ndarray:
    image = Image.new("L", (round(_sized(font).getlength(text)) + 3, DRAWN_HEIGHT_PX))
    ImageDraw.Draw(image).text((1, DRAWN_BASELINE_PX), text, 255, _sized(font), anchor="ls")
    return np.float32(image) / 255


def _on_screen(text: str, font: Path, px: int) -> np.ndarray:
    """Small type is fitted to the pixel grid, which changes its shapes."""
    small, zoom = _small(font, px), _sized(font).size / px
    image = Image.new("L", (round(small.getlength(text)) + 1, 2 * px))
    ImageDraw.Draw(image).text((0, baseline := round(1.3 * px)), text, 255, small, anchor="ls")
    placing = np.array([[zoom, 0, zoom / 2], [0, zoom, DRAWN_BASELINE_PX - zoom * (baseline - 0.5)]])
    size = round(zoom * image.width), DRAWN_HEIGHT_PX
    return cv2.warpAffine(np.float32(image) / 255, placing, size, flags=cv2.INTER_CUBIC).clip(0, 1)


@cache
def _small(font: Path, px: int) -> ImageFont.FreeTypeFont:
    return _sized(font).font_variant(size=px)


@cache
def _sized(font: Path) -> ImageFont.FreeTypeFont:
    height = -ImageFont.truetype(font, 100).getbbox("H", anchor="ls")[1] if "H" in _signs(font) else 75
    layout = ImageFont.Layout.RAQM if "Arabic" in font.name else ImageFont.Layout.BASIC
    return ImageFont.truetype(font, round(100 * DRAWN_CAPITAL_PX / height), layout_engine=layout)


@cache
def _signs(font: Path) -> frozenset[str]:
    return frozenset(map(chr, TTFont(font, fontNumber=0).getBestCmap()))
