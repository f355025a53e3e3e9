"""Errors that users meet. Each names its cause and the remedy, and never quotes a document."""

from enum import StrEnum
from typing import ClassVar, Literal


class Reason(StrEnum):
    EMPTY = "empty"
    UNSUPPORTED = "unsupported"
    CORRUPT = "corrupt"
    ENCRYPTED = "encrypted"
    MACROS = "macros"
    TOO_LARGE = "too_large"
    TOO_MANY_MEMBERS = "too_many_members"
    TOO_MANY_PAGES = "too_many_pages"
    TOO_MANY_PIXELS = "too_many_pixels"
    TIMEOUT = "timeout"
    INTERNAL = "internal"


class NotSanitized(Exception):
    """Nothing of this document or text was released."""

    status: ClassVar[Literal["refused", "failed"]]

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(reason, message)
        self.reason = reason
        self.message = message

    def __str__(self) -> str:
        return self.message


class Refused(NotSanitized):
    """The input is at fault: sending it again unchanged will not help."""

    status = "refused"


class Failed(NotSanitized):
    """The work broke down or ran out of time."""

    status = "failed"


class UsageError(ValueError):
    """A wrong option or policy, or a missing program. The command line exits with status 2."""


def error_for(reason: Reason, message: str) -> NotSanitized:
    """Rebuild an error that crossed a process boundary as its reason and sentence."""
    error_type = Failed if reason in (Reason.TIMEOUT, Reason.INTERNAL) else Refused
    return error_type(reason, message)


def internal_failure(error: BaseException) -> Failed:
    """Name an unexpected error by its type alone, since its text could quote the document."""
    advice = "Run `inkout doctor`, then try again."
    return Failed(Reason.INTERNAL, f"inkout met an unexpected {type(error).__name__}. {advice}")
