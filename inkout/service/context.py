"""What a route can use: add a parameter of type `CurrentService`."""

import re
from collections.abc import AsyncGenerator, Mapping
from dataclasses import dataclass
from typing import Annotated

import msgspec
from fastapi import Depends, Request

from inkout.service.jobs import Jobs
from pipeline.errors import Reason, Refused, UsageError
from pipeline.home import home_folder
from pipeline.limits import MIB, Limits, load_limits
from pipeline.policy import PRESETS, Policy, load_policy
from workers.options import Options


@dataclass(frozen=True)
class Service:
    jobs: Jobs
    defaults: Options
    """As given to `inkout serve`."""
    owner_key: str

    def policy(self, name: str | None) -> Policy:
        """A preset, or a file that the operator has put in `INKOUT_HOME/policies`. A request never names a path."""
        if name is None:
            return self.defaults.policy
        if name in PRESETS:
            return load_policy(name)
        if re.fullmatch(r"[\w-]{1,64}", name) and (file := home_folder("policies") / f"{name}.toml").is_file():
            return load_policy(file)
        choices = f"{', '.join(PRESETS)}, or NAME for the file policies/NAME.toml in INKOUT_HOME"
        raise UsageError(f"There is no such policy. Choose {choices}.")

    def limits(self, name: str | None, wishes: Mapping[str, object] | None = None) -> Limits:
        """Neither a name nor a wish raises a limit above the service's own."""
        named = msgspec.structs.asdict(load_limits(name)) if name else {}
        return self.defaults.limits.lowered(named).lowered(wishes or {})


async def _current_service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


CurrentService = Annotated[Service, Depends(_current_service)]


async def body_chunks(request: Request, most_bytes: int) -> AsyncGenerator[bytes, None]:
    """The request's body, cut off with `Refused` as soon as it is known to be too large."""
    advice = "Split it, or ask the operator to raise the limit."
    too_large = Refused(Reason.TOO_LARGE, f"The request is larger than {most_bytes / MIB:.3g} MiB. {advice}")
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise too_large
    size = 0
    async for chunk in request.stream():
        size += len(chunk)
        if size > most_bytes:
            raise too_large
        yield chunk


async def read_body(request: Request, most_bytes: int) -> bytes:
    return b"".join([chunk async for chunk in body_chunks(request, most_bytes)])
