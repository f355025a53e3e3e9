"""Black out the people in documents, scans and text before you hand them over."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from inkout.documents import sanitize
    from inkout.text import LogFilter, Session, redact, redact_data, scan
    from pipeline.artifact import Artifact
    from pipeline.errors import Failed, Refused, UsageError
    from pipeline.findings import Finding, Kind

__all__ = [
    "Artifact",
    "Failed",
    "Finding",
    "Kind",
    "LogFilter",
    "Refused",
    "Session",
    "UsageError",
    "redact",
    "redact_data",
    "sanitize",
    "scan",
]

_MODULES = ("pipeline.errors", "pipeline.findings", "pipeline.artifact", "inkout.text", "inkout.documents")


def __getattr__(name: str) -> object:
    """Load a name when it is first used, so that the command line starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'inkout' has no attribute {name!r}")
    module = next(module for module in map(import_module, _MODULES) if hasattr(module, name))
    return globals().setdefault(name, getattr(module, name))


def __dir__() -> list[str]:
    return __all__
