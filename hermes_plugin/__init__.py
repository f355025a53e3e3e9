"""inkout's plugin for Hermes Agent. It carries text to the inkout service and back, and detects nothing itself."""

from typing import Any


def register(ctx: Any) -> None:
    """Hermes chats on unprotected if this raises, so the guards come first, and nothing here calls the service.

    The guards import from Hermes only as they run. In a version that lacks something, they then refuse to send.
    """
    from . import commands, detours, redactions, tools, turns, wire

    wire.guard()
    ctx.register_middleware("llm_execution", turns.send_masked)
    ctx.register_middleware("tool_execution", tools.run_restored)
    ctx.register_hook("transform_llm_output", turns.restore_answer)
    wire.observers.append(tools.note_request)
    detours.guard()
    redactions.make_recognizable(tools.is_running)
    commands.register(ctx)

    from . import evidence

    evidence.register(ctx)
