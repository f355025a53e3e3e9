"""Decides which words of a line count as read. The detector can vouch for no others, so they are covered."""

import re
from itertools import groupby

import numpy as np

from converters.looking.lines import Line
from converters.looking.network import FAIR
from converters.looking.raster import Raster
from converters.looking.words import STRANGE, Seen
from pipeline.detection.words import is_common

LEAST_FOR_SMALL_LETTERS = 0.3
LEAST_FOR_NAMES = 0.5
LEAST_FOR_NUMBERS = 0.6
STEEPEST_SLOPE = 0.1
"""A steeper line belongs to a stamp or a note, whose words would not come out in their order."""
LARGEST_SMALL_PRINT, LARGEST_USUAL_TYPE = 1.05, 1.7
LEAST_WHEN_CLEAN = 0.7
ODD = 0.15
MOSTLY_UNREAD = 0.5
PALE, FLAWLESS = 0.72, 0.99
PUNCTUATION = ".,;:!?()[]\"'“”„‘’"


def doubts(words: list[Seen], line: Line, size: float, *, page_is_clean: bool) -> list[bool]:
    """For each word, whether it is in doubt."""
    is_small_print = line.height <= LARGEST_SMALL_PRINT * size and len(line.letters) > 10
    if line.height > LARGEST_USUAL_TYPE * size or (page_is_clean and not is_small_print):
        unread = [not _is_read_well(word) for word in words]
    else:
        unread = [not _is_read(word) and not _is_worn_print(word) for word in words]
    widths = [word.box.width for word in words]
    share = sum(width for width, doubt in zip(widths, unread, strict=True) if doubt) / max(sum(widths), 1)
    if share > MOSTLY_UNREAD or line.slope > STEEPEST_SLOPE:
        return [doubt or not _is_harmless(word) for word, doubt in zip(words, unread, strict=True)]
    # Without its other half, half a name or number may escape the detector.
    pairs = [(index, index + 1) for index in range(len(words) - 1)]
    for source, target in pairs + [pair[::-1] for pair in reversed(pairs)]:
        left, right = words[min(source, target)], words[max(source, target)]
        gap = (right.box.left - left.box.right) / line.height
        is_one_word = gap < (0.5 if "@" in words[source].text else 0.18) and not _is_worn_print(words[target])
        unread[target] |= unread[source] and (is_one_word or (gap < 1.5 and _could_go_on(words[source], words[target])))
    return unread


def smudges(words: list[Seen], strength: Raster) -> list[bool]:
    """Words that are much paler than their line lose letters, often with little loss of confidence.

    Type that is merely grey reads flawlessly.
    """
    if all(word.confidence >= FLAWLESS for word in words):
        return [False] * len(words)
    tones = [_tone(strength[word.box.slices]) for word in words]
    # Beside the usual word, not the darkest: one in bold would make all others pale.
    palest = PALE * float(np.percentile(tones, 60))
    result = []
    for is_pale, pairs in groupby(zip(words, tones, strict=True), lambda pair: pair[1] < palest):
        run = [word for word, _ in pairs]
        result += [is_pale and any(word.confidence < FLAWLESS and word.letters > 1 for word in run)] * len(run)
    return result


def _tone(strength: Raster) -> float:
    return float(np.percentile(strength, 92)) if strength.size else 0


def _is_read_well(word: Seen) -> bool:
    """Where type is large or clean, a little doubt means a smudge or a neat hand."""
    if _is_everyday(word):
        return word.confidence >= LEAST_FOR_NAMES and word.strangeness < STRANGE
    return word.confidence >= LEAST_WHEN_CLEAN and word.strangeness < ODD


def _is_read(word: Seen) -> bool:
    if word.strangeness >= STRANGE:
        return False
    if re.search(r"@\w+\.", word.text):
        return word.is_sure
    if _digits(word) > 2:
        return word.confidence >= LEAST_FOR_NUMBERS
    is_small = _is_in_small_letters(word) or _is_everyday(word)
    return word.confidence >= (LEAST_FOR_SMALL_LETTERS if is_small else LEAST_FOR_NAMES)


def _is_worn_print(word: Seen) -> bool:
    """Small print that has run together looks strange too, but still spells everyday words."""
    is_long_enough = word.letters > (1 if word.text.islower() else 3)
    is_past_print = word.strangeness >= 0.97 and word.letters <= 5
    return is_long_enough and not is_past_print and word.confidence >= FAIR and _is_everyday(word)


def _could_go_on(unread: Seen, word: Seen) -> bool:
    if _is_harmless(word):
        return False
    if unread.strangeness >= STRANGE:
        return unread.letters > 2 or _digits(word) > 1
    return (_digits(unread) > 1 and _digits(word) > 1) or "@" in word.text or "@" in unread.text


def _is_harmless(word: Seen) -> bool:
    if word.strangeness >= ODD:
        return _is_everyday(word) and word.letters > 3
    return _is_everyday(word) or word.text.endswith(":") or (word.is_sure and _is_in_small_letters(word))


def _is_in_small_letters(word: Seen) -> bool:
    return word.text.strip(PUNCTUATION).isalpha() and word.text.islower()


def _is_everyday(word: Seen) -> bool:
    return is_common(word.text.strip(PUNCTUATION))


def _digits(word: Seen) -> int:
    return sum(map(str.isdigit, word.text))
