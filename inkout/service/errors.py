"""Every error of the API is `{"reason", "message"}`, and none repeats what was sent."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException

from inkout.service.jobs import Busy
from pipeline.errors import NotSanitized, Reason, UsageError

RETRY_AFTER_S = 2
STATUS_OF = {Reason.TOO_LARGE: 413, Reason.UNSUPPORTED: 415, Reason.INTERNAL: 500, Reason.TIMEOUT: 504}
EXPECTED = (NotSanitized, Busy, UsageError, MultiPartException, RequestValidationError, ValidationError, HTTPException)


def error_response(status: int, reason: str, message: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"reason": reason, "message": message}, status, headers)


async def answer_error(_request: Request, error: Exception) -> JSONResponse:
    match error:
        case NotSanitized():
            return error_response(STATUS_OF.get(error.reason, 422), error.reason, error.message)
        case Busy():
            return error_response(429, "busy", str(error), {"Retry-After": str(RETRY_AFTER_S)})
        case HTTPException():
            return error_response(error.status_code, HTTPStatus(error.status_code).name.lower(), error.detail)
        case RequestValidationError() | ValidationError():
            problem = error.errors()[0]
            return error_response(400, "usage", f"{'.'.join(map(str, problem['loc'])) or 'body'}: {problem['msg']}.")
        case _:
            return error_response(400, "usage", str(error))
