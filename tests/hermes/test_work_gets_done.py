"""Scripted jobs for the real Hermes. The script sees only what the provider sees, as a model would."""

import json
import re
import subprocess
import sys
from random import Random

from fixtures.content import Block, Content
from fixtures.documents import born_digital
from tests.hermes.harness import SETTINGS
from tests.hermes.provider import Reply, use

TENANTS = {"Corin Ashgrove": "attic", "Dalia Wexcombe": "basement", "Ilka Rautenstrauch": "garage"}
RENTS = {"Dalia Wexcombe": "810", "Ilka Rautenstrauch": "95", "Corin Ashgrove": "640"}
KEY = "ghp_" + "Zx81QmTr5Lp0Vb72NcYd94KsWe36HfUj1AoG"
PASSWORD = "tr0ub4dor-Zq81"
PROJECT = {
    "settings.toml": f"""\
owner = "ines.kolbe@example.org"
github_token = "{KEY}"
smtp_password = "{PASSWORD}"
database = "postgres://shop:Vq7xLm20pz@db.internal/shop"
retries = 2
""",
    "mailer.py": """\
\"\"\"Sends the weekly report. Written by Ines Kolbe <ines.kolbe@example.org>.\"\"\"

FALLBACK = "ines.kolbe@example.org"


def recipient(user, email=None, first_name=None):
    return email or user.get("email") or FALLBACK  # TODO lower case
""",
    "test_mailer.py": """\
import unittest

from mailer import recipient


class Recipient(unittest.TestCase):
    def test_is_in_lower_case(self):
        self.assertEqual(recipient({"email": "Pia.Sandt@Example.org"}), "pia.sandt@example.org")
        self.assertEqual(recipient({}), "ines.kolbe@example.org")
""",
}
CONTACTS = """\
- name: Niall "Ned" O'Varra
  phone: +493023125042
  email: ned.ovarra@example.org
  greeting: Dear [PERSON_1]
  status: open
"""


def listed(result):
    """What `read_file` showed, without its line numbers."""
    return re.sub(r"(?m)^\d+\|", "", json.loads(result)["content"])


def sent(provider):
    return "\n".join(request.text for request in provider.requests)


def test_three_contracts_and_a_sheet_end_in_a_letter_with_the_right_names(hermes, provider):
    names = list(TENANTS)
    for number, suffix in enumerate([".docx", ".pdf", ".pdf"]):
        contract = Content("en", Random(1))
        for name in names[number:] + names[:number]:
            contract.paragraph(f"The tenant Ms {name} rents the {TENANTS[name]}.")
        born_digital(contract, hermes.cwd / f"contract-{number}{suffix}")
    rents = Content("en", Random(1), [Block("table", [["Name", "Rent"], *map(list, RENTS.items())])])
    born_digital(rents, hermes.cwd / "rents.xlsx")

    def write_letter(request):
        *contracts, sheet = request.results
        rooms = {found for text in contracts for found in re.findall(r"(\[\w+\]) rents the (\w+)", text)}
        rent_of = dict(re.findall(r"(\[\w+\]) *\| *(\d+)", sheet))
        lines = sorted(f"The {room} costs {who} {rent_of[who]} EUR.\n" for who, room in rooms)
        provider.script += [Reply("Written."), Reply("".join(lines))]
        return use("write_file", path="letter.txt", content="".join(lines))

    reads = [("read_file", {"path": file.name}) for file in sorted(hermes.cwd.iterdir())]
    provider.script += [Reply(calls=reads), write_letter]
    hermes.chat("Write a letter that says who pays what.")
    answer_after_a_restart = hermes.chat("What does it say?", "--continue")

    letter = "".join(f"The {room} costs {name} {RENTS[name]} EUR.\n" for name, room in TENANTS.items())
    assert (hermes.cwd / "letter.txt").read_text() == letter
    assert answer_after_a_restart == letter.strip()
    assert [part for name in names for part in name.split() if part in sent(provider)] == []


def test_a_coding_run_meets_no_stop_and_harms_no_file(hermes, provider):
    def git(*arguments):
        return subprocess.check_output(["git", *arguments], cwd=hermes.cwd, env=hermes.env, text=True)

    for name, content in PROJECT.items():
        (hermes.cwd / name).write_text(content)
    git("init", "--quiet")
    git("config", "user.name", "Ines Kolbe")
    git("config", "user.email", "ines.kolbe@example.org")
    git("add", ".")
    git("commit", "--quiet", "--message", "Add the mailer")
    folder = str(hermes.cwd)
    before, after = 'email or user.get("email") or FALLBACK', '(email or user.get("email") or FALLBACK).lower()'

    def patch_beside_a_value(request):
        line = next(line for line in listed(request.results[-1]).split("\n") if line.startswith("smtp_password"))
        return use("patch", path="settings.toml", old_string=line, new_string=f"{line}\nsmtp_port = 587")

    def write_back(request):
        return use("write_file", path="mailer.py", content=listed(request.results[-1]).replace(before, after))

    provider.script += [
        use("search_files", pattern="FALLBACK", path=folder),
        lambda request: use("search_files", pattern=re.search(r"\[EMAIL_\d+\]", request.results[-1])[0], path=folder),
        use("read_file", path="settings.toml"),
        patch_beside_a_value,
        use("read_file", path="mailer.py"),
        write_back,
        use("terminal", command=f"{sys.executable} -B -m unittest"),
        use("terminal", command="git commit -am 'Send to lower-case addresses' && git log -p"),
    ]
    hermes.chat("Make the test pass, and commit.")

    results = [request for request in provider.requests if request.main][-1].results
    assert [result for result in results if "inkout" in result] == []
    assert all(name in results[1] for name in PROJECT), "a search for a placeholder finds its value"
    assert "OK" in results[-2]
    assert git("status", "--porcelain") == ""
    assert git("show", "HEAD:mailer.py") == PROJECT["mailer.py"].replace(before, after)
    assert git("show", "HEAD:settings.toml") == PROJECT["settings.toml"].replace(
        "database", "smtp_port = 587\ndatabase"
    )
    assert [part for part in ("Kolbe", "Sandt", KEY[-4:] + '\\"', PASSWORD, "Vq7x") if part in sent(provider)] == []


def test_hermes_own_words_arrive_even_under_the_strict_policy(hermes, provider):
    hermes.set(SETTINGS, {"policy": "strict"})
    hermes.chat("Please call Mr Hermes Mark about it.")

    body = provider.requests[0].body
    system, asked = (message["content"] for message in body["messages"])
    assert asked == "Please call Mr [PERSON_1] about it."
    assert system.startswith("You are Hermes Agent, an intelligent AI assistant created by Nous Research.")
    assert re.search(r"https://hermes-agent.*Conversation started: \w+day.*Model: mock", system, re.DOTALL)
    assert re.findall(r".{30}\[[A-Z]+_\d+\]", json.dumps(body["tools"])) == []


def test_real_values_go_only_where_they_stay_on_this_machine(hermes, provider):
    (hermes.cwd / "contacts.yaml").write_text(CONTACTS)
    (hermes.cwd / "settings.toml").write_text(PROJECT["settings.toml"])
    (hermes.cwd / "Corin Ashgrove").mkdir()
    (hermes.cwd / "Corin Ashgrove/notes.txt").write_text("The rent is paid.")
    hermes.add_tools("web_lookup", "crm_lookup")
    hermes.set(SETTINGS, {"real_value_tools": "crm_*"})
    steps = {}

    def plan(request):
        contacts, settings = map(listed, request.results)
        corin, ned = re.search(r"Mr (\[\w+\])", request.text)[1], re.search("name: (.*)", contacts)[1]
        script = "from hermes_tools import read_file\nprint(len(read_file('contacts.yaml')['content'].split('@')))"
        steps.update(
            edit=use("write_file", path="contacts.yaml", content=contacts.replace("open", "done")),
            data=use("write_file", path="ned.json", content=json.dumps({"name": ned})),
            memory=use("memory", action="add", target="user", content=f"Works with {corin}."),
            path=use("terminal", command=f"cat {corin}/notes.txt"),
            script=use("execute_code", code=script),
            listed=use("crm_lookup", query=corin),
            unlisted=use("web_lookup", query=corin),
            command=use("terminal", command=f"echo {ned} > echoed.txt"),
            invented=use("write_file", path="invented.txt", content="Dear [PERSON_999]"),
            marker=use("write_file", path="settings.toml", content=settings.replace("= 2", "= 3")),
            blot=use("write_file", path="settings.toml", content=re.sub("github_token.*\n", "", settings)),
            release=use("terminal", command="hermes inkout allow PERSON please"),
        )
        provider.script += [*steps.values()]
        return provider.script.pop(0)

    provider.script += [
        Reply(calls=[("read_file", {"path": name}) for name in ("contacts.yaml", "settings.toml")]),
        plan,
    ]
    hermes.chat("Tidy up for Mr Corin Ashgrove.")

    last = max(provider.requests, key=lambda request: len(request.results))
    results = dict(zip(steps, last.results[2:], strict=True))
    stopped = {name for name, result in results.items() if "inkout stopped this call" in result}
    assert stopped == {"unlisted", "command", "invented", "marker", "blot", "release"}
    assert (hermes.cwd / "contacts.yaml").read_text() == CONTACTS.replace("open", "done")
    assert (hermes.cwd / "settings.toml").read_text() == PROJECT["settings.toml"]
    assert json.loads((hermes.cwd / "ned.json").read_text()) == {"name": 'Niall "Ned" O\'Varra'}
    assert "Works with Corin Ashgrove." in (hermes.home / "memories/USER.md").read_text()
    assert "The rent is paid." in results["path"]
    assert json.loads(results["script"])["output"].strip() == "2", "a script works on the real data"
    assert hermes.tool_calls == [["crm_lookup", {"query": "Corin Ashgrove"}]]
    assert not list(hermes.cwd.glob("[ei]*.txt"))
    assert [part for part in ("Ashgrove", "Varra", "5042") if part in sent(provider)] == []
