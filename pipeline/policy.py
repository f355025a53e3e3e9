"""What to hide, and how to name it."""

from pathlib import Path
from typing import Literal

import msgspec

from pipeline.errors import UsageError
from pipeline.findings import Kind

STRICT_ONLY = frozenset({Kind.ORG, Kind.PLACE, Kind.DATE, Kind.URL, Kind.PICTURE})


class Pattern(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    regex: str
    kind: Kind = Kind.TERM


class Policy(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Complete and hashable, so that it travels with a job and can key a cache."""

    kinds: frozenset[Kind] = frozenset(Kind) - STRICT_ONLY
    always_hide: tuple[str, ...] = ()
    never_hide: tuple[str, ...] = ()
    patterns: tuple[Pattern, ...] = ()
    threshold: float | None = None
    placeholder: str = "[{kind}_{number}]"
    language: Literal["en", "de", "it"] = "en"
    model: str | None = None
    scripts: tuple[str, ...] = ("Latin",)
    ocr: Literal["auto", "always"] = "auto"
    ocr_languages: tuple[str, ...] = ("Latin",)


PRESETS = {"default": Policy(), "strict": Policy(kinds=frozenset(Kind))}


def load_policy(policy: Policy | str | Path | None = None) -> Policy:
    if isinstance(policy, Policy):
        return policy
    if (name := str(policy or "default")) not in PRESETS:
        raise UsageError(f"There is no policy named {name!r}.")
    return PRESETS[name]
