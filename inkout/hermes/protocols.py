"""What inkout knows of the providers' request formats."""

from enum import Enum, auto
from typing import Any

from pipeline.errors import Reason, Refused

Json = dict[str, Any]

SETTINGS = frozenset(
    """model stream stream_options store include tool_choice toolConfig response_format text reasoning reasoning_effort
    thinking output_config generationConfig service_tier prompt_cache_key prompt_cache_retention previous_response_id
    session_id provider plugins tags betas anthropic_version""".split()  # noqa: SIM905
)
"""A request's fields that hold no conversation. Any field that is not known is masked."""
BOOKKEEPING = frozenset(
    """type role id call_id tool_call_id tool_use_id name status phase cache_control signature thoughtSignature
    extra_content format""".split()  # noqa: SIM905
)
"""The same, within messages and their parts."""

TEXTS = frozenset({"text", "input_text", "output_text", "summary_text", "reasoning_text"})
TOOL_RESULTS = frozenset({"tool_result", "function_call_output", "custom_tool_call_output"})
ATTACHMENTS = frozenset({"image", "image_url", "input_image", "file", "input_file", "document"})
RECORDINGS = frozenset({"audio", "audio_url", "input_audio", "video", "video_url", "input_video"})
OTHER_PARTS = frozenset(
    """message function function_call custom_tool_call tool_use server_tool_use refusal thinking redacted_thinking
    reasoning reasoning.text reasoning.summary reasoning.encrypted item_reference""".split()  # noqa: SIM905
)
KNOWN_PARTS = TEXTS | TOOL_RESULTS | ATTACHMENTS | RECORDINGS | OTHER_PARTS


class Protocol(Enum):
    CHAT = auto()
    RESPONSES = auto()
    ANTHROPIC = auto()
    GEMINI = auto()

    @classmethod
    def of(cls, request: Json, hint: str) -> "Protocol":
        """`hint` is Hermes' name for the protocol, or the URL's path: two of them share the field `messages`."""
        if "contents" in request:
            return cls.GEMINI
        if "messages" in request:
            return cls.ANTHROPIC if hint.rstrip("/").endswith(("messages", "awPredict", "count_tokens")) else cls.CHAT
        if "input" in request or "prompt" in request:
            return cls.RESPONSES
        raise uninspectable("a request without messages")

    def text_part(self, text: str) -> Json:
        if self is Protocol.GEMINI:
            return {"text": text}
        return {"type": "input_text" if self is Protocol.RESPONSES else "text", "text": text}

    def page_part(self, png_base64: str) -> Json:
        url = f"data:image/png;base64,{png_base64}"
        match self:
            case Protocol.CHAT:
                return {"type": "image_url", "image_url": {"url": url}}
            case Protocol.RESPONSES:
                return {"type": "input_image", "image_url": url}
            case Protocol.ANTHROPIC:
                return {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": png_base64}}
            case Protocol.GEMINI:
                return {"inlineData": {"mimeType": "image/png", "data": png_base64}}

    def with_instruction(self, request: Json, note: str) -> Json:
        """Add to the end of the system prompt, which leaves what a provider has cached before it intact."""
        if self is not Protocol.CHAT:
            field = "system" if self is Protocol.ANTHROPIC else "instructions"
            return request | {field: self._extended(request.get(field), note)}
        messages = list(request["messages"])
        if not messages or messages[0].get("role") not in ("system", "developer"):
            messages.insert(0, {"role": "system"})
        messages[0] = messages[0] | {"content": self._extended(messages[0].get("content"), note)}
        return request | {"messages": messages}

    def _extended(self, content: str | list[Json] | None, text: str) -> str | list[Json]:
        if isinstance(content, list):
            return [*content, self.text_part(text)]
        return f"{content}\n\n{text}" if content else text


def is_sealed(part: Json) -> bool:
    """The model's own reasoning, signed or encrypted. The provider rejects it after any change."""
    is_reasoning = str(part.get("type")).startswith(("thinking", "redacted_thinking", "reasoning"))
    return is_reasoning and any(part.get(seal) for seal in ("signature", "encrypted_content", "data"))


def uninspectable(what: str) -> Refused:
    return Refused(Reason.UNSUPPORTED, f"It cannot inspect {what}. Start afresh with /new, or choose another provider.")
