"""The dashboard tab's one route. Hermes loads this file by itself, outside the plugin's package."""

import importlib

from fastapi import APIRouter
from hermes_cli.plugins import discover_plugins

router = APIRouter()


@router.get("/report")
def report() -> dict[str, str]:
    discover_plugins()
    return {"html": importlib.import_module("hermes_plugins.inkout.evidence.report").page()}
