"""Requests that a scripted chat cannot provoke. They end at a mock transport inside Hermes' process."""

import json
from pathlib import Path

from tests.hermes.harness import HERMES, SETTINGS

TEXT = "Write to corin@example.org"
CHAT = {"model": "m", "messages": [{"role": "user", "content": TEXT}]}
AUDIO = {"data": {"model": "m"}, "files": {"file": TEXT}}
MASKED, REFUSED = "Write to [EMAIL_1]", "inkout sent nothing"
CASES = {
    "Gemini": ("https://cloud.invalid/models/m:generateContent", {"contents": [{"parts": [{"text": TEXT}]}]}, MASKED),
    "embeddings": ("https://cloud.invalid/v1/embeddings", {"model": "m", "input": [TEXT]}, MASKED),
    "a picture's prompt": ("https://cloud.invalid/v1/images/generations", {"model": "m", "prompt": TEXT}, MASKED),
    "an unknown body": ("https://cloud.invalid/v1:generateContent", {"model": "m", "request": TEXT}, REFUSED),
    "a recording": ("https://cloud.invalid/v1/audio/transcriptions", AUDIO, REFUSED),
    "a recording at home": ("http://local.invalid:8080/v1/audio/transcriptions", AUDIO, TEXT),
    "a trusted endpoint": ("http://local.invalid:8080/v1/chat/completions", CHAT, TEXT),
    "another port": ("http://local.invalid:8081/v1/chat/completions", CHAT, MASKED),
    "another path": ("http://local.invalid:8080/v1x/chat/completions", CHAT, MASKED),
    "a host that begins alike": ("http://local.invalid.cloud.invalid:8080/v1/chat/completions", CHAT, MASKED),
    "a chat gateway's reply": ("https://chat.invalid/sendMessage", {"chat_id": 1, "text": TEXT}, TEXT),
}
IN_THE_SCRIPT = {
    "a tool that asks a model": MASKED,
    "Bedrock": REFUSED,
    "Bedrock on the side": REFUSED,
    "after that": MASKED,
    "another Hermes": REFUSED,
    "another Hermes on the side": REFUSED,
}


def test_each_is_masked_or_refused_unless_it_is_trusted_or_no_models(hermes):
    hermes.set(SETTINGS, {"trusted_endpoints": "http://local.invalid:8080/v1"})
    cases = {
        name: {"url": url, **(AUDIO if body is AUDIO else {"json": body})} for name, (url, body, _) in CASES.items()
    }
    (hermes.cwd / "cases.json").write_text(json.dumps(cases))

    result = hermes.run(HERMES.with_name("python"), "-P", Path(__file__).with_name("side_calls.py"))

    assert result.returncode == 0, result.stdout
    outcomes = json.loads((hermes.cwd / "outcomes.json").read_text())
    assert "Only the user can" in outcomes.pop("a release from a gateway")
    found = {name: [sign for sign in (MASKED, REFUSED, TEXT) if sign in text] for name, text in outcomes.items()}
    expected = {name: sign for name, (*_, sign) in CASES.items()} | IN_THE_SCRIPT
    assert found == {name: [sign] for name, sign in expected.items()}
