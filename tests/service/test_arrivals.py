"""When a dropped file is taken, with the default waits. The test holds the clock and runs the steps."""

import itertools
import shutil
import sys
from types import SimpleNamespace

import pytest
from PIL import Image

from inkout.service import drop
from inkout.service.jobs import Jobs
from inkout.service.settings import Settings
from pipeline.artifact import Artifact
from pipeline.errors import UsageError
from tests.service.material import note
from workers.options import Options
from workers.steps import next_steps, run_step


class Office:
    def __init__(self, folder):
        self.inbox, self.out, self.now = folder / "in", folder / "out", 0
        self.restart()

    def restart(self):
        self.jobs = Jobs(SimpleNamespace(send=lambda tickets: None), Settings())
        self.folder = drop.DropFolder(self.inbox, self.out, Options(), self.jobs, Settings())
        self.jobs.resume()
        self.folder.resume()

    def wait(self, seconds, *, working=True):
        for _ in range(seconds):
            self.now += 1
            self.folder.look()
            if working:
                self.work()

    def work(self):
        for job in self.jobs.spool.jobs():
            while steps := next_steps(job):
                run_step(job, steps[0])
            self.jobs.driver.close_if_ended(job)

    def page_counts(self):
        return [len(Artifact(folder).pages) for folder in self.out.iterdir()]

    def put_away(self):
        return sorted(str(file.relative_to(self.inbox)) for file in self.inbox.glob("*/*"))


@pytest.fixture
def office(tmp_path, monkeypatch):
    monkeypatch.setenv("INKOUT_HOME", str(tmp_path / "home"))
    office = Office(tmp_path)
    monkeypatch.setattr(drop, "time", SimpleNamespace(monotonic=lambda: office.now))
    return office


def bursts_of(content):
    cuts = [0, len(content) // 3, len(content) - 40, len(content)]
    return [content[start:end] for start, end in itertools.pairwise(cuts)]


@pytest.mark.parametrize("suffix", [".pdf", ".docx", ".png"])
def test_a_scanner_may_pause_before_and_between_its_bursts(office, tmp_path, suffix):
    content = note(tmp_path / f"whole{suffix}", 1, pages=3).path.read_bytes()
    for burst in [b"", *bursts_of(content)]:
        assert office.page_counts() == office.put_away() == []
        with (office.inbox / f"scan{suffix}").open("ab") as file:
            file.write(burst)
        office.wait(30)
    assert office.page_counts() == [1 if suffix == ".png" else 3]
    assert (office.inbox / "done" / f"scan{suffix}").read_bytes() == content


def test_a_file_that_looks_whole_after_each_page_is_given_time(office):
    (scan := office.inbox / "scan.tiff").touch()
    office.wait(30)
    page = Image.new("L", (200, 200), 255)
    for count in range(3):
        page.save(scan, save_all=True, append_images=[page] * count)
        office.wait(8)
    office.wait(10)
    assert office.page_counts() == [3]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who has a file open")
def test_a_file_is_not_taken_while_its_writer_has_it_open(office):
    with note(office.inbox / "scan.pdf", 1).path.open("ab"):
        office.wait(600)
        assert office.page_counts() == office.put_away() == []
    office.wait(2)
    assert office.page_counts() == [1]


def test_a_file_that_grows_after_it_was_taken_is_taken_anew(office):
    note(office.inbox / "scan.pdf", 1)
    office.wait(4, working=False)
    assert len(office.jobs.driver.open) == 1
    note(office.inbox / "scan.pdf", 1, pages=2)
    office.wait(20)
    assert office.page_counts() == [2]


def test_a_file_that_stays_empty_fails_in_the_end(office):
    (office.inbox / "scan.pdf").touch()
    office.wait(45)
    assert "(empty)" in (office.inbox / "failed" / "scan.pdf.txt").read_text()


@pytest.mark.parametrize("crash", ["before the work", "before the note", "before the move"])
def test_a_restart_finds_the_job_of_a_dropped_file(office, crash):
    original = note(office.inbox / "scan.pdf", 1).path
    office.wait(4, working=False)
    if crash != "before the work":
        office.work()
    if crash == "before the move":
        claims = shutil.copytree(office.jobs.results.with_name("claims"), office.out.with_name("saved"))
        office.wait(1)
        (office.inbox / "done" / "scan.pdf").rename(original)
        shutil.copytree(claims, office.jobs.results.with_name("claims"), dirs_exist_ok=True)
    office.restart()
    office.wait(5)
    assert office.page_counts() == [1]
    assert office.put_away() == ["done/scan.pdf", "done/scan.pdf.txt"]


@pytest.mark.parametrize(("inbox", "out"), [("a", "a"), ("a/in", "a"), ("a", "a/done")])
def test_originals_cannot_lie_in_the_output_folder(office, tmp_path, inbox, out):
    with pytest.raises(UsageError, match="originals"):
        drop.DropFolder(tmp_path / inbox, tmp_path / out, Options(), office.jobs, Settings())
