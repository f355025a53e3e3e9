"""Files in requests and tool results reach the model only as sanitized pages and text."""

import base64
import json
import re
from random import Random

import pytest

from fixtures.content import Block, Content
from fixtures.documents import born_digital

SENTENCE = "Write to corin@example.org about the harpsichord."
MASKED = "Write to [EMAIL_1] about the harpsichord."
PICTURE = re.compile(r"iVBORw0KGgo[\w+/=]+")


@pytest.fixture
def make_pdf(tmp_path):
    def make(*pages):
        content = Content("en", Random(1))
        for text in pages:
            content.paragraph(text)
            content.blocks.append(Block("page break", []))
        content.blocks.pop()
        return born_digital(content, tmp_path / "file.pdf").path

    return make


@pytest.fixture
def encoded(make_pdf):
    return base64.b64encode(make_pdf(SENTENCE).read_bytes()).decode()


def user(part, field="messages"):
    return {field: [{"role": "user", "content": [part]}]}


@pytest.mark.parametrize("vision", [True, False])
def test_an_inline_file_becomes_its_text_and_for_a_model_that_sees_its_pages(chat, encoded, vision):
    url, source = f"data:application/pdf;base64,{encoded}", {"media_type": "application/pdf", "data": encoded}
    requests = {
        "image_url": user({"type": "file", "file": {"filename": "Corin.pdf", "file_data": url}}),
        "input_image": user({"type": "input_file", "filename": "Corin.pdf", "file_data": url}, "input"),
        "image": user({"type": "document", "title": "Corin", "source": {"type": "base64", **source}}),
    }
    for page_type, request in requests.items():
        wishes = {"protocol": "messages" if page_type == "image" else "", "vision": vision}
        masked = chat.send(request, **wishes)

        text, *pages = (masked.get("messages") or masked["input"])[0]["content"]
        assert MASKED in text["text"]
        assert [page["type"] for page in pages] == [page_type] * vision
        assert not re.search("(?i)corin|JVBER", PICTURE.sub("", json.dumps(masked)))
        assert chat.send(masked, **wishes) == masked, "our own pages are not read again"
    assert chat.restore("[EMAIL_1]") == "corin@example.org"


def test_a_file_encoded_within_a_text_is_an_attachment(chat, encoded):
    wrapped = base64.encodebytes(base64.b64decode(encoded)).decode()
    for text in (f"See data:application/pdf;base64,{encoded} now", f"See\n{wrapped}now", json.dumps({"See": wrapped})):
        for masked in (chat.say(text), chat.result(text)):
            before, _, after = masked.partition("[inkout: an encoded file was taken out here]")
            assert "See" in before
            assert after.partition("\n\n")[0] in (" now", "\nnow", '\\n"}', "")
            assert MASKED in after


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_an_inline_text_file_is_masked_as_text(chat, encoding):
    data = base64.b64encode(f"Grüße. {SENTENCE}".encode(encoding)).decode()
    [part] = chat.say([{"type": "file", "file": {"file_data": f"data:text/plain;base64,{data}"}}])
    assert part == {"type": "text", "text": f"Grüße. {MASKED}"}


@pytest.mark.parametrize(
    ("part", "reason"),
    [
        ({"type": "image_url", "image_url": {"url": "https://example.org/corin.png"}}, "remote URL"),
        ({"type": "image", "source": {"type": "url", "url": "https://example.org/corin.png"}}, "remote URL"),
        ({"type": "file", "file": {"file_id": "file-corin"}}, "file id"),
        ({"type": "input_audio", "input_audio": {"data": "Y29yaW4=", "format": "wav"}}, "Audio"),
        ({"type": "video_url", "video_url": {"url": "data:video/mp4;base64,Y29yaW4="}}, "video"),
        ({"type": "image_url", "image_url": {"url": "data:image/png;base64,iVBORw0KGgoAAAAA"}}, "corrupt"),
        ({"type": "image_url", "image_url": {"url": "data:image/png;base64,A"}}, "damaged"),
        ({"type": "image_url", "image_url": {"url": "data:image/png;base64,"}}, "empty"),
    ],
)
def test_what_cannot_be_checked_becomes_a_notice(chat, part, reason):
    [notice] = chat.say([part | {"cache_control": {"type": "ephemeral"}}], vision=True)
    assert notice.keys() == {"type", "text", "cache_control"}
    assert re.fullmatch(rf"\[inkout: a file was left out\. .*{reason}.*\]", notice["text"])
    assert "corin" not in notice["text"]


def test_the_source_of_a_pdf_is_no_tool_result(chat, make_pdf):
    printed = {"output": make_pdf(SENTENCE).read_text("latin-1"), "exit_code": 0}
    assert re.fullmatch(r"\[inkout: a file was left out.*read_file.*\]", chat.result(json.dumps(printed)))


def test_a_long_document_is_read_twenty_pages_at_a_time(chat, make_pdf):
    file = make_pdf(*(f"Part {number} is short." for number in range(1, 23)))
    first, rest = chat.read(file), chat.read(file, first_page=21)

    assert re.match(r"\[Pages 1-20 of 22.*offset=21", first)
    assert re.findall(r"Part (\d+)", first + rest) == [str(number) for number in range(1, 23)]
    assert "offset" not in rest
    assert re.match(r"\[inkout: a file was left out.*22", chat.read(file, first_page=23))


def test_a_tools_pages_follow_its_result_and_never_enter_the_history(chat, make_pdf):
    result = chat.read(make_pdf(SENTENCE))
    request = {"messages": [{"role": "tool", "content": result}, {"role": "tool", "content": "Another result."}]}
    ours, other, pages = chat.send(request, vision=True)["messages"]

    assert not PICTURE.search(result)
    assert ours["content"].rstrip().endswith(MASKED)
    assert (other, pages["role"], pages["content"][1]["type"]) == (request["messages"][1], "user", "image_url")
    assert chat.send(request, vision=False)["messages"] == [ours, other]


def test_a_page_is_held_back_once_a_value_on_it_is_found(chat, make_pdf):
    request = {"messages": [{"role": "tool", "content": chat.read(make_pdf("Is 48201937 done?", "Nothing here."))}]}
    before = json.dumps(chat.send(request, vision=True))
    chat.say("Customer number: 48201937")
    after = json.dumps(chat.send(request, vision=True))

    assert PICTURE.findall(after) == PICTURE.findall(before)[1:] != []
    assert "Is [ID_1] done?" in after


def test_a_document_and_a_prompt_agree_and_a_printed_placeholder_is_only_text(chat, make_pdf):
    chat.say("Customer number: 48201937, from corin@example.org")
    text = chat.read(make_pdf("Is 48201937 done, [ID_1]?"))

    assert "Is [ID_1] done, [TERM_1]?" in text
    assert "Is 48201937 done, [ID_1]?" in chat.restore(text)


def test_only_the_user_can_refer_to_files_and_only_to_four(chat):
    text = 'Compare @file:a.pdf, @file:"b c.pdf" @file:d.pdf @file:e.pdf and @file:f.pdf.'

    def references(role):
        return chat.call("request", {"request": {"messages": [{"role": role, "content": text}]}, "main": True})

    assert (names := references("user")["references"]) == ["a.pdf", "b c.pdf", "d.pdf", "e.pdf"]
    assert references("tool")["references"] == references("assistant")["references"] == []
    assert "can attach only 4" in chat.say(text, main=True, files=dict.fromkeys(names, ""))
