"""The HTTP API: its routers behind one guard."""

from importlib.metadata import version

from fastapi import FastAPI

from inkout.hermes import routes as hermes
from inkout.service import job_routes, state_routes, text_routes
from inkout.service.context import Service
from inkout.service.errors import EXPECTED, answer_error
from inkout.service.guard import Guard
from inkout.service.settings import Settings
from inkout.web import routes as web

ROUTERS = [job_routes.router, text_routes.router, state_routes.router, web.router, hermes.router]
PUBLIC = {"/healthz", *web.FILES}
"""The paths that need no token."""


def create_app(service: Service, settings: Settings, token: str) -> FastAPI:
    app = FastAPI(
        title="inkout",
        version=version("inkout"),
        # FastAPI's own pages load scripts from the internet, and its telemetry would carry queries and error texts.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers=dict.fromkeys(EXPECTED, answer_error),
    )
    app.state.service = service
    for router in ROUTERS:
        app.include_router(router)
    host_names = {name.strip().lower() for name in [settings.host, *settings.host_names.split(",")]}
    app.add_middleware(Guard, token=token, host_names=host_names, public=PUBLIC)
    return app
