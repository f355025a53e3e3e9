"""`python -m benchmarks [TOPIC...]` prints a Markdown table for each topic."""

import importlib
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.report import TABLE_HEAD

TOPICS = sorted(path.stem for path in Path(__file__).parent.glob("*.py") if "\ndef measure(" in path.read_text())


def main(topics: list[str]) -> None:
    if unknown := set(topics) - set(TOPICS):
        sys.exit(f"There is no topic {', '.join(unknown)}. Choose from: {', '.join(TOPICS)}.")
    os.environ["OMP_THREAD_LIMIT"] = "1"
    with tempfile.TemporaryDirectory() as home:
        os.environ["INKOUT_HOME"] = home
        for topic in topics or TOPICS:
            print(f"\n## {topic}\n\n{TABLE_HEAD}", flush=True)
            for row in importlib.import_module(f"benchmarks.{topic}").measure():
                print(row.as_markdown(), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
