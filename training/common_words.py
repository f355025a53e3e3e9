"""Lists the everyday words of the training text, which the detector does not mistake for a name wherever it meets them.

`python -m training.common_words DATA` rebuilds pipeline/detection/common-words.txt from the folder of training files.
"""

import json
import sys
from collections import Counter
from pathlib import Path

import regex

from pipeline.detection.words import COMMON_WORDS_FILE, fold

WORD = regex.compile(r"(?<![\w@#/])\p{L}{2,}(?![\w/])")
LEAST_USES = 2
USES_FOR_EACH_NAME = 0.25


def write_common_words(data: Path) -> None:
    everyday: Counter[str] = Counter()
    as_name: Counter[str] = Counter()
    for file in data.glob("*.jsonl"):
        # German gives its nouns capitals. Elsewhere a capital may be a name that nobody labelled.
        capitals_are_plain = file.stem.endswith("-de")
        for record in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
            for word in WORD.finditer(record["text"]):
                types = {name for start, end, name in record.get("spans", []) if start <= word.start() < end}
                if "PER" in types:
                    as_name[fold(word[0])] += 1
                elif word[0].islower() or (capitals_are_plain and not types):
                    everyday[fold(word[0])] += 1
    common = [word for word, uses in everyday.items() if uses >= max(LEAST_USES, USES_FOR_EACH_NAME * as_name[word])]
    COMMON_WORDS_FILE.write_text("\n".join(sorted(common)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    write_common_words(Path(sys.argv[1]))
