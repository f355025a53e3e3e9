import json
from pathlib import Path

import pytest

import inkout
from inkout.gate.texts import alerts_in

REAL = "pia.sandt@quillmere.org"
GENERIC = [
    "Alice sends Bob the key, and Alice's copy stays.",
    "Dear John Doe, please call Jane Smith.",
    "Sehr geehrter Herr Max Mustermann",
    "Write to alice@example.com, noreply@quillmere.org or ops@mail.acme.com at ACME Corp.",
    "Phone: (212) 555-0147 or +1 555 123 4567",
    'api_key = "{{API_KEY}}"\npassword: ${DB_PASSWORD}\ntoken = "<your token>"\nsecret = "your-secret-here"',
    "aws_access_key_id = AKIAIOSFODNN7EXAMPLE\nOPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
    "Dear John Doe, the parcel is here. Ask John for it.",
    "user@domain.com or your-email@gmail.com, phone: 123-456-7890",
    "https://user:pass@example.com with ANTHROPIC_API_KEY=sk-ant-api03-xxxxx",
    "/home/john_doe and /Users/johndoe",
    "The server is at 203.0.113.7.",
    r"/home/user/x, /home/alice, /home/$USER, C:\Users\<name>, C:\Users\Public, https://example.com/home/about",
]


@pytest.mark.parametrize("text", GENERIC)
def test_generic_examples_pass(write, found, text):
    write({"notes.md": text})
    assert found(".") == []


def test_masking_lets_no_example_through():
    assert inkout.redact("alice@example.com, phone (212) 555-0147") == "[EMAIL_1], phone [PHONE_1]"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Please call Alice Thackwray.", "PERSON"),
        ("Dear Ms Smith,", "PERSON"),
        ("alice@example.com.quillmere.org", "EMAIL"),
        ("psandt@email.com", "EMAIL"),
        ("alice@notexample.com", "EMAIL"),
        (f"<{REAL}>", "EMAIL"),
        (f"{{{{ {REAL} }}}}", "EMAIL"),
        ("Tel. +49 30 555 0147", "PHONE"),
        ('password = "yourk1ttyIsM1ne"', "SECRET"),
        ("cd /home/psandt/work", "PERSONAL_PATH"),
        ("file:///Users/psandt", "PERSONAL_PATH"),
        ("/mnt/c/Users/psandt", "PERSONAL_PATH"),
        (r"c:\users\psandt\Desktop", "PERSONAL_PATH"),
        (r'{"cwd": "D:\\Users\\psandt"}', "PERSONAL_PATH"),
        (r'{"log": "in\n\/home\/psandt"}', "PERSONAL_PATH"),
    ],
)
def test_what_only_resembles_an_example_is_found(write, found, text, kind):
    write({"notes.md": text})
    assert found(".") == [f"notes.md {kind}"]


@pytest.mark.parametrize(("end", "score", "alerts"), [(4, 0.1, 0), (4, 0.9, 1), (9, 0.1, 1)])
def test_only_a_weak_guess_at_one_word_passes(end, score, alerts):
    assert len(list(alerts_in("notes.md", "Rich Lowe", [inkout.Finding(0, end, inkout.Kind.PERSON, score)]))) == alerts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_place_is_the_one_an_editor_shows(write, run, encoding):
    write({"notes.md": f"one\r\n\r\nfür {REAL}\r\n".encode(encoding)})
    assert run("notes.md").stdout == "notes.md:3:5: EMAIL\n"


@pytest.mark.parametrize("output", ["text", "json", "sarif"])
def test_no_format_shows_a_value(write, run, output):
    write({"notes.md": f"{REAL} in /home/psandt"})
    result = run(".", "--format", output)
    assert result.exit_code == 1
    assert "PERSONAL_PATH" in result.stdout
    assert "sandt" not in result.output


def test_sarif_has_a_rule_and_a_place_for_each_result(write, run):
    write({"my notes.md": f"to {REAL}"})
    log = json.loads(run(Path.cwd(), "--format", "sarif").stdout)
    [sarif_run] = log["runs"]
    [result] = sarif_run["results"]
    assert log["version"] == "2.1.0"
    assert [rule["id"] for rule in sarif_run["tool"]["driver"]["rules"]] == [result["ruleId"]] == ["EMAIL"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20notes.md"},
        "region": {"startLine": 1, "startColumn": 4, "endLine": 1, "endColumn": 4 + len(REAL)},
    }


def test_a_comment_accepts_its_line_or_the_next(write, found):
    lines = [
        f"{REAL}  # inkout: accept",
        REAL,
        "<!-- inkout: accept EMAIL -->",
        f"{REAL} /home/psandt",
        f"{REAL}  # inkout: accept PHONE",
    ]
    write({"notes.md": "\n".join(lines)})
    assert found(".", parts="line kind") == ["2 EMAIL", "4 PERSONAL_PATH", "5 EMAIL"]


def test_a_list_accepts_by_path_kind_and_line(write, found):
    listed = """
        format = 1
        accept = [{path = "AUTHORS", kinds = ["EMAIL"]}, {path = "/data/*.txt", line = 1, reason = "made up"}]
    """
    write({"repo/.inkout-accept.toml": listed, "repo/AUTHORS": f"{REAL} /home/psandt", "AUTHORS": REAL})
    write({"repo/data/a.txt": f"{REAL}\n{REAL}"})
    assert found(".", parts="path line kind") == [
        "AUTHORS 1 EMAIL",
        "repo/AUTHORS 1 PERSONAL_PATH",
        "repo/data/a.txt 2 EMAIL",
    ]
    assert found("repo/data/a.txt", parts="line") == ["2"]


@pytest.mark.parametrize("listed", ["accept = [", 'accept = [{path = "a", kind = "EMAIL"}]', "format = 2"])
def test_a_faulty_list_accepts_nothing(write, run, listed):
    write({".inkout-accept.toml": listed})
    with pytest.raises(inkout.UsageError, match="not valid"):
        run(".")
