"""What a user can ask of a job, the same through every door."""

import re
from pathlib import Path

import msgspec

from converters.tessdata import model_names
from pipeline.errors import UsageError
from pipeline.limits import Limits, load_limits
from pipeline.page import PageRange
from pipeline.policy import Policy, load_policy


class Options(msgspec.Struct, frozen=True):
    policy: Policy = msgspec.field(default_factory=Policy)
    limits: Limits = msgspec.field(default_factory=Limits)
    pages: PageRange = msgspec.field(default_factory=PageRange)
    vault: str | None = None
    keep_names: bool = False
    pdf: bool = False
    verify: bool = False


def parse_options(
    *,
    policy: Policy | str | Path | None = None,
    limits: str = "document",
    pages: str | None = None,
    vault: str | None = None,
    keep_names: bool = False,
    pdf: bool = False,
    verify: bool = False,
) -> Options:
    """Turn options as users type them into values, or raise `UsageError` before any work starts."""
    options = Options(load_policy(policy), load_limits(limits), parse_pages(pages), vault, keep_names, pdf, verify)
    if options.policy.ocr_languages != Policy().ocr_languages:
        model_names(options.policy.ocr_languages)
    if vault is not None:
        from pipeline.masking.vault import Vault

        Vault(vault, options.policy).check()
    return options


def parse_pages(text: str | None) -> PageRange:
    if text is None:
        return PageRange()
    if match := re.fullmatch(r"\s*(\d{1,9})\s*(?:([-–])\s*(\d{1,9})?\s*)?", text):
        first = int(match[1])
        last = int(match[3]) if match[3] else None if match[2] else first
        if first >= 1 and (last is None or last >= first):
            return PageRange(first, last)
    raise UsageError(f"{text!r} is not a page range. Write 3, 3-7 or 3-, counting from 1.")
