"""The HTTP API: its routers behind one guard."""

from importlib.metadata import version

from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline

from inkout.hermes import evidence
from inkout.hermes import routes as hermes
from inkout.service import job_routes, state_routes, text_routes
from inkout.service.context import Service
from inkout.service.errors import EXPECTED, answer_error
from inkout.service.guard import DOCS_FILES, Guard
from inkout.service.settings import Settings
from inkout.web import routes as web

ROUTERS = [job_routes.router, text_routes.router, state_routes.router, web.router, hermes.router, evidence.router]
PUBLIC = {"/healthz", *web.FILES}
"""The paths that need no token."""


def create_app(service: Service, settings: Settings, token: str) -> FastAPI:
    # FastAPI's own OpenAPI page loads its scripts from the internet.
    app = FastAPIOffline(
        title="inkout",
        version=version("inkout"),
        description="Press Authorize, and paste the token from service.json.",
        redoc_url=None,
        static_url=DOCS_FILES,
        swagger_ui_parameters={"validatorUrl": None},
        # This only tells the page of the token. The guard checks it.
        dependencies=[Depends(HTTPBearer(auto_error=False))],
        # It would carry queries and error texts.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers=dict.fromkeys(EXPECTED, answer_error),
    )
    app.state.service = service
    for router in ROUTERS:
        app.include_router(router)
    host_names = {name.strip().lower() for name in [settings.host, *settings.host_names.split(",")]}
    app.add_middleware(Guard, token=token, host_names=host_names, public=PUBLIC)
    return app
