"""Sends files through a real queue, checks each artifact, and reports for CI: JUnit XML and a contact sheet."""

import json
import math
import tempfile
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import msgspec
from PIL import Image, ImageDraw, ImageOps

from inkout.service.launch import running_service
from inkout.verification import verify
from pipeline.artifact import Artifact
from pipeline.errors import UsageError
from pipeline.policy import load_policy

TILE = (420, 560)
CAPTION_PX = 28
MOST_TILES = 200


class Case(NamedTuple):
    """Reports know it by its number alone, since they are shared and file names can name people."""

    number: int
    file: str
    pages: list[Path]
    faults: list[str]


def run_smoke(paths: list[str], values: list[str], policy_name: str, report: Path) -> list[Case]:
    """`values` must survive nowhere. The pipeline is not told of them; only the check is."""
    policy = load_policy(policy_name)
    watchful = msgspec.structs.replace(policy, always_hide=(*policy.always_hide, *values))
    with tempfile.TemporaryDirectory() as temporary:
        with running_service(Path(temporary, "home"), INKOUT_REDIS_URL="") as service:
            run = service.inkout("submit", *paths, "-o", Path(temporary, "out"), "--policy", policy_name, "--json")
        if not run.stdout:
            raise UsageError(run.stderr.strip().removeprefix("inkout: ") or "There are no files to send.")
        cases = []
        for number, result in enumerate(map(json.loads, run.stdout.splitlines()), 1):
            if folder := result["artifact"] and Path(result["artifact"]):
                cases.append(
                    Case(number, result["input"], Artifact(folder).pages, list(map(str, verify(folder, watchful))))
                )
            else:
                cases.append(Case(number, result["input"], [], [f"{result['status']} ({result['reason']})"]))
        report.mkdir(parents=True, exist_ok=True)
        _junit(cases).write(report / "junit.xml", "utf-8", xml_declaration=True)
        _contact_sheet(cases).save(report / "contact-sheet.png")
    return cases


def _junit(cases: list[Case]) -> ElementTree.ElementTree:
    failures = sum(bool(case.faults) for case in cases)
    suite = ElementTree.Element("testsuite", name="inkout smoke", tests=str(len(cases)), failures=str(failures))
    for case in cases:
        test = ElementTree.SubElement(suite, "testcase", classname="inkout.smoke", name=f"file {case.number}")
        if case.faults:
            ElementTree.SubElement(test, "failure", message=case.faults[0]).text = "\n".join(case.faults)
    return ElementTree.ElementTree(suite)


def _contact_sheet(cases: list[Case]) -> Image.Image:
    """The pages of a file that failed are left out: they may show what must not be shared."""
    tiles = [(case, page) for case in cases for page in ([None] if case.faults else case.pages)][:MOST_TILES]
    columns, (width, height) = math.ceil(math.sqrt(len(tiles))), TILE
    sheet = Image.new("RGB", (columns * width, math.ceil(len(tiles) / columns) * height), "lightgrey")
    for index, (case, page) in enumerate(tiles):
        left, top = index % columns * width + 8, index // columns * height
        caption = f"file {case.number}: {page.name if page else 'FAILED'}"
        ImageDraw.Draw(sheet).text((left, top + 6), caption, "black" if page else "red", font_size=16)
        if page:
            with Image.open(page) as picture:
                sheet.paste(ImageOps.contain(picture, (width - 16, height - CAPTION_PX - 8)), (left, top + CAPTION_PX))
    return sheet
