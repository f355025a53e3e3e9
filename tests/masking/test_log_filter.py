import io
import logging
from pathlib import Path

import pytest

import inkout
from pipeline.detection.detector import Detector

ADDRESS = "pia.sandt@example.org"


@pytest.fixture
def log():
    logger, output = logging.Logger("test"), io.StringIO()
    handler = logging.StreamHandler(output)
    handler.setFormatter(logging.Formatter("%(message)s|%(who)s", defaults={"who": ""}))
    handler.addFilter(inkout.LogFilter())
    logger.addHandler(handler)
    logger.output = output.getvalue
    return logger


def test_the_message_and_its_arguments_are_masked(log):
    log.info("%d%% sent to %s and %r", 100, ADDRESS, ValueError("corin@example.org"))
    log.info("to %(user)s@%(host)s", {"user": "pia.sandt", "host": "example.org"})
    assert log.output() == "100% sent to [EMAIL_1] and ValueError('[EMAIL_2]')|\nto [EMAIL_1]|\n"


@pytest.mark.parametrize(
    "who", [ADDRESS, {"to": [ADDRESS]}, Path("inbox", ADDRESS), ADDRESS.encode(), KeyError(ADDRESS)]
)
def test_extra_values_are_masked(log, who):
    log.info("sent", extra={"who": who})
    assert "[EMAIL_1]" in log.output()
    assert "sandt" not in log.output()


def test_extra_values_without_personal_data_keep_their_types():
    extra = {"took_s": 0.73, "body": b"ok", "error": KeyError(7), "sizes": {"pages": [1, 2]}}
    record = logging.makeLogRecord({"msg": "done", "password": b"otter-91", **extra})
    inkout.LogFilter().filter(record)
    assert {name: getattr(record, name) for name in extra} == extra
    assert "otter" not in str(record.password)


def test_tracebacks_are_masked_with_their_causes(log):
    try:
        raise RuntimeError("not delivered") from KeyError(ADDRESS)
    except RuntimeError:
        log.exception("failed for %s", ADDRESS, stack_info=True)
    assert "KeyError: '[EMAIL_1]'" in log.output()
    assert "RuntimeError: not delivered" in log.output()
    assert "sandt" not in log.output()


def test_a_record_that_cannot_be_masked_is_withheld(log, monkeypatch, capsys):
    log.info("%d", ADDRESS)
    monkeypatch.setattr(Detector, "candidates_in_fields", None)
    log.info(ADDRESS, extra={"who": ADDRESS})
    assert log.output().count("withheld") == 2
    assert "sandt" not in log.output() + capsys.readouterr().err
