import json
import shutil
import socket
import stat
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import sync_playwright

import inkout
from inkout.service.launch import running_service
from pipeline.artifact import Artifact
from tests.service.material import amount, note, traces

SAMPLES = Path(__file__).parents[2] / "fixtures" / "samples"
MOST_BYTES = 1_000_000


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    limits = {f"INKOUT_LIMITS_DOCUMENT_{name}_BYTES": str(MOST_BYTES) for name in ("OFFICE", "PDF_OR_IMAGE", "TEXT")}
    home = tmp_path_factory.mktemp("api") / "home"
    with running_service(home, "--workers", "2", INKOUT_LIMITS_DOCUMENT_PAGES="10", **limits) as service:
        yield service


@pytest.fixture
def letter(tmp_path):
    return note(tmp_path / "Dalia_Wexcombe.pdf", 1, pages=3)


def lines_of(run):
    return [json.loads(line) for line in run.stdout.splitlines()]


@pytest.mark.parametrize("name", ["letter-de.pdf", "letter-en.docx", "form-de.jpg"])
def test_the_queue_makes_the_same_pixels_as_the_local_pool(service, tmp_path, name):
    local = inkout.sanitize(SAMPLES / name, tmp_path)
    queued = Artifact(Path(service.wait(service.post(SAMPLES / name))["artifact"]))
    assert any(page.boxes for page in local.manifest.pages)
    assert [page.read_bytes() for page in queued.pages] == [page.read_bytes() for page in local.pages]
    assert queued.text == local.text


def test_an_upload_is_fetched_and_deleted(service, letter):
    job = service.wait(service.post(letter.path, pages="2-3"))
    assert (job["status"], job["pages"]) == ("sanitized", 2)
    url = f"/v1/jobs/{job['id']}"
    assert [page["number"] for page in service.http.get(f"{url}/manifest").json()["pages"]] == [2, 3]
    assert service.http.get(f"{url}/pages/2").content.startswith(b"\x89PNG")
    assert service.http.get(f"{url}/pages/1").status_code == 404
    text = service.http.get(f"{url}/text").text
    assert amount(1) in text
    assert not [value for value in letter.values if value in text]
    assert job in service.http.get("/v1/jobs").json()["jobs"]

    assert service.http.delete(url).status_code == 204
    assert service.http.get(url).status_code == 404
    assert not list(service.home.rglob(f"*{job['id']}*"))


def test_a_form_carries_the_file_and_its_options(service, letter):
    answer = service.http.post("/v1/jobs", files={"file": letter.path.read_bytes()}, data={"pages": "2"})
    assert answer.status_code == 202
    assert service.wait(answer.json()["id"])["pages"] == 1


def test_names_and_values_reach_no_side_channel(service, letter, tmp_path):
    files = {"file": (letter.path.name, letter.path.read_bytes())}
    assert service.wait(service.http.post("/v1/jobs", files=files).json()["id"])["artifact"]
    assert service.wait(service.post(letter.path, name=letter.path.name))["artifact"]
    assert service.http.post("/v1/redact", json={"text": " ".join(letter.values)}).is_success
    wrong = service.http.post("/v1/redact", json={"text": sorted(letter.values)})
    metrics = service.http.get("/metrics")
    assert 'inkout_files_total{reason="",status="sanitized"}' in metrics.text
    (tmp_path / "answers").write_bytes(wrong.content + metrics.content)
    assert not traces({"Wexcombe", *letter.values}, service.home, service.log, tmp_path / "answers")


def test_state_is_private(service, letter):
    service.wait(service.post(letter.path))
    assert not [path for path in service.home.rglob("*") if stat.S_IMODE(path.lstat().st_mode) & 0o077]


def test_every_route_needs_the_token(service):
    paths = service.http.get("/openapi.json").json()["paths"]
    routes = [(method, path) for path in paths for method in paths[path] if path != "/healthz"]
    assert len(routes) >= 10
    with httpx.Client(base_url=service.url, trust_env=False) as stranger:
        assert stranger.get("/healthz").json()["workers"] == 2
        for method, path in [*routes, ("get", "/docs"), ("get", "/openapi.json")]:
            for headers in ({}, {"Authorization": f"Bearer {service.token[:-1]}"}):
                assert stranger.request(method, path, headers=headers).status_code == 401, path
        assert stranger.get("/v1/jobs", auth=("", service.token)).status_code == 401


def test_the_openapi_page_calls_the_api_and_no_other_host(service):
    offline = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        program = shutil.which("google-chrome") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program, args=offline)
        page, requests = browser.new_page(http_credentials={"username": "any", "password": service.token}), []
        page.set_default_timeout(60_000)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(f"{service.url}/docs")
        page.get_by_role("button", name="Authorize").click()
        page.get_by_role("textbox").fill(service.token)
        page.get_by_role("button", name="Apply credentials").click()
        page.locator(".btn-done").click()
        page.get_by_text("/metrics").click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        page.get_by_text("# TYPE inkout_open_jobs").wait_for()
    assert [url for url in requests if not url.startswith(service.url)] == []


@pytest.mark.parametrize("headers", [{"Origin": "https://example.org"}, {"Origin": "null"}, {"Host": "example.org"}])
def test_another_site_is_turned_away(service, headers):
    assert service.http.get("/v1/jobs", headers=headers).status_code == 403
    assert service.http.get("/v1/jobs", headers={"Origin": service.url}).status_code == 200


@pytest.mark.parametrize(
    ("request_parts", "status", "reason"),
    [
        ({"content": b""}, 422, "empty"),
        ({"content": b"\x00\x01\x02 nothing known"}, 415, "unsupported"),
        ({"content": bytes(2 * MOST_BYTES)}, 413, "too_large"),
        ({"files": {"other": b"%PDF-"}}, 400, "usage"),
        ({"content": b"x", "headers": {"Content-Type": "multipart/form-data; boundary=b"}}, 400, "usage"),
        ({"files": {"file": b"%PDF-"}, "data": {"polcy": "strict"}}, 400, "usage"),
        *(
            ({"content": b"%PDF-", "params": params}, 400, "usage")
            for params in ({"out": "/tmp"}, {"pages": "7-3"}, {"limits": "none"}, {"limit": "pages"}, {"vault": "../x"})
        ),
    ],
)
def test_a_bad_request_gets_a_reason_and_leaves_nothing(service, request_parts, status, reason):
    answer = service.http.post("/v1/jobs", **request_parts)
    assert (answer.status_code, answer.json()["reason"]) == (status, reason)
    assert len(answer.json()["message"].split()) >= 3
    assert not list((service.home / "spool").glob(".*"))


def test_an_upload_of_unknown_length_is_cut_off_at_the_limit(service):
    address = urlsplit(service.url)
    head = f"POST /v1/jobs HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {service.token}\r\n"
    with socket.create_connection((address.hostname, address.port), timeout=60) as connection:
        connection.sendall(f"{head}Transfer-Encoding: chunked\r\n\r\n{10 * MOST_BYTES:x}\r\n".encode())
        connection.sendall(bytes(2 * MOST_BYTES))
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_a_client_that_reads_only_after_sending_hears_why(service):
    connection = HTTPConnection(urlsplit(service.url).netloc, timeout=60)
    headers = {"Authorization": f"Bearer {service.token}", "Connection": "close"}
    connection.request("POST", "/v1/jobs", bytes(30 * MOST_BYTES), headers)
    assert json.load(connection.getresponse())["reason"] == "too_large"


@pytest.mark.parametrize(
    ("pages", "options"), [(11, {"limit": "pages=99"}), (11, {"limits": "attachment"}), (3, {"limit": "pages=2"})]
)
def test_a_request_can_lower_a_limit_and_not_raise_it(service, tmp_path, pages, options):
    job = service.wait(service.post(note(tmp_path / "long.pdf", 1, pages).path, **options))
    assert (job["status"], job["reason"]) == ("refused", "too_many_pages")
    assert service.http.get(f"/v1/jobs/{job['id']}/text").status_code == 409


def test_a_token_names_only_the_operators_policies(service, tmp_path):
    (service.home / "policies").mkdir(mode=0o700, exist_ok=True)
    for file in (service.home / "policies" / "ours.toml", tmp_path / "other.toml"):
        file.touch(mode=0o600)
        file.write_text('always_hide = ["total"]')

    def redact(policy):
        return service.http.post("/v1/redact", json={"text": "The total is due.", "policy": policy})

    assert redact("ours").json() == {"text": "The [TERM_1] is due."}
    assert redact(str(tmp_path / "other.toml")).status_code == 400
    assert redact("../policies/ours").status_code == 400


def test_a_token_names_no_file_and_no_folder(service, letter, tmp_path):
    local_file = {"path": str(letter.path), "out": str(tmp_path / "out"), "wishes": {}}
    assert service.http.put("/v1/jobs/20260101-000000-0123456789ab", json=local_file).status_code == 403


def test_text_is_masked_and_restored_through_a_vault(service):
    text = "Write to corin@example.org."
    masked = service.http.post("/v1/redact", json={"text": text, "vault": "mail"}).json()["text"]
    assert masked == "Write to [EMAIL_1]."
    assert service.http.post("/v1/restore", json={"text": masked, "vault": "mail"}).json() == {"text": text}
    assert service.http.post("/v1/restore", json={"text": masked}).status_code == 400
    assert service.http.post("/v1/restore", json={"text": masked, "vault": "typo"}).status_code == 400
    assert service.http.post("/v1/redact", json={"text": "a " * MOST_BYTES}).json()["reason"] == "too_large"


def test_submit_reports_like_sanitize(service, letter, tmp_path):
    (tmp_path / "policy.toml").write_text('always_hide = ["total"]')
    (tmp_path / "empty.pdf").touch()
    files = [letter.path, tmp_path / "empty.pdf"]
    run = service.inkout("submit", *files, "-o", tmp_path / "out", "--json", "--policy", tmp_path / "policy.toml")
    [artifact] = (tmp_path / "out").iterdir()
    assert run.returncode == 1
    assert lines_of(run) == [
        {"input": str(files[0]), "status": "sanitized", "reason": None, "artifact": str(artifact)},
        {"input": str(files[1]), "status": "refused", "reason": "empty", "artifact": None},
    ]
    assert "total" not in Artifact(artifact).text

    assert service.http.delete(f"/v1/jobs/{artifact.name}").status_code == 204
    assert artifact.is_dir()


def test_submit_takes_any_file_name(service, letter, tmp_path):
    file = letter.path.rename(tmp_path / "M\udcfcller\n?#%.pdf")
    assert service.inkout("submit", file, "-o", tmp_path / "out ü").returncode == 0


def test_status_follows_a_job_that_nobody_waits_for(service, letter, tmp_path):
    [line] = lines_of(service.inkout("submit", letter.path, "-o", tmp_path / "out", "--no-wait", "--json"))
    artifact = service.wait(line["job"])["artifact"]
    assert Path(artifact).parent == tmp_path / "out"
    assert artifact in service.inkout("status", line["job"]).stdout
    assert line["job"] in service.inkout("status").stdout
    assert service.inkout("status", "no/such job").returncode == 2


def test_a_second_service_leaves_the_first_alone(service):
    run = service.inkout("serve")
    assert run.returncode == 2
    assert "running already" in run.stderr
    assert service.inkout("status").returncode == 0
