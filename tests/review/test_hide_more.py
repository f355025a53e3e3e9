import pypdfium2
import pytest

from fixtures.judge import blacked_out
from inkout import Artifact
from pipeline import additions
from pipeline.additions import Addition, hide_more
from pipeline.artifact import digest_of
from pipeline.page import Box
from pipeline.policy import Policy


def boxes_of(artifact, text):
    return [
        (page, word.box)
        for page, kept in zip(artifact.pages, artifact.words, strict=True)
        for word in kept.words
        if word.text.strip(".,").lower() == text
    ]


def test_a_word_goes_from_pixels_text_words_and_pdf_on_every_page(artifact):
    before = boxes_of(artifact, "will")
    assert len({page for page, _ in before}) == 2
    assert hide_more(artifact.folder, [Addition(words=" WILL ")], Policy()) == len(before)
    after = Artifact(artifact.folder)
    assert all(blacked_out(page)[box.slices].all() for page, box in before)
    assert boxes_of(after, "will") == []
    with pypdfium2.PdfDocument(after.pdf) as pdf:
        for text in (after.text, *(page.get_textpage().get_text_range() for page in pdf)):
            assert "will" not in text.split()
            assert "the" in text.split()
    assert after.manifest.files == {name: digest_of(after.folder / name) for name in artifact.manifest.files}
    assert list(after.folder.parent.iterdir()) == [after.folder]


def test_a_word_that_a_box_only_cuts_goes_whole_and_later_words_can_still_be_hidden(artifact):
    [(page, box)] = boxes_of(artifact, "dear")
    hide_more(artifact.folder, [Addition(1, Box(box.left, box.top, box.left + box.width // 3, box.bottom))], Policy())
    expected = artifact.text.replace("[TERM]", "Dear")
    hide_more(artifact.folder, [Addition(words="yours sincerely")], Policy())
    assert blacked_out(page)[box.slices].all()
    assert artifact.text == expected.replace("Dear", "[TERM]").replace("Yours sincerely,", "[TERM] [TERM]")


def test_a_failure_leaves_the_artifact_as_it_was(artifact, monkeypatch):
    before = {path.name: path.read_bytes() for path in artifact.folder.iterdir()}
    monkeypatch.setattr(additions.artifact, "digest_of", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        hide_more(artifact.folder, [Addition(words="the")], Policy())
    assert {path.name: path.read_bytes() for path in artifact.folder.iterdir()} == before
    assert list(artifact.folder.parent.iterdir()) == [artifact.folder]
