"""Cut and corrupted files end as an artifact or with a reason that blames the file, never with a crash."""

import io
import zipfile
from pathlib import Path
from random import Random

import pytest

from inkout import Artifact
from inkout.documents import sanitize_all
from workers.options import parse_options

SAMPLES = Path(__file__).parents[2] / "fixtures" / "samples"


def cut(content, random):
    return content[: random.randrange(len(content))]


def overwritten(content, random):
    damaged = bytearray(content)
    # Mostly near the ends, where the formats keep their structure.
    for _ in range(random.choice([1, 4, 30])):
        damaged[round(random.betavariate(0.2, 0.2) * (len(content) - 1))] = random.randrange(256)
    return bytes(damaged)


def damaged_inside(content, random):
    """The ZIP stays sound, so that the damage reaches LibreOffice."""
    source, packed = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    victim = random.choice([name for name in source.namelist() if "document" in name or "sheet" in name])
    with zipfile.ZipFile(packed, "w") as target:
        for name in source.namelist():
            part = source.read(name)
            target.writestr(name, random.choice([cut, overwritten])(part, random) if name == victim else part)
    return packed.getvalue()


@pytest.mark.parametrize(
    "name", ["form-it.docx", "staff-de.xlsx", "letter-de.pdf", "form-de.jpg", "form-en.tiff", "letter-en.png"]
)
def test_damage_ends_in_an_artifact_or_a_named_reason(name, tmp_path):
    content, random = (SAMPLES / name).read_bytes(), Random(name)
    harms = [cut, overwritten] * 3 + [damaged_inside] * 4 * content.startswith(b"PK")
    files = [tmp_path / f"{index}-{harm.__name__}" for index, harm in enumerate(harms)]
    for file, harm in zip(files, harms, strict=True):
        file.write_bytes(harm(content, random))
    outcomes = dict(sanitize_all(files, tmp_path / "out", parse_options(limits="attachment")))
    artifacts = [Artifact(outcome.artifact) for outcome in outcomes.values() if outcome.artifact]
    assert {file: outcome.message for file, outcome in outcomes.items() if outcome.status == "failed"} == {}
    assert {artifact.folder for artifact in artifacts} == set((tmp_path / "out").iterdir())
    assert all(page.is_file() for artifact in artifacts for page in artifact.pages)
    assert len(artifacts) < len(files)
