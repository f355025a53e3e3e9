"""The one walk through a provider request, in any protocol. A string is masked unless it is known to be protocol."""

import json
from typing import Any

from inkout.hermes import protocols
from inkout.hermes.content import Content, Screen
from inkout.hermes.conversation import Source
from inkout.hermes.protocols import Json, Protocol

CONVERSATION = ("system", "instructions", "systemInstruction", "messages", "input", "contents")
HOLDS_PARTS = ("content", "output", "parts", "summary", "tool_calls", "reasoning_details")
WRAPPERS = ("function", "functionCall", "functionResponse")
MOST_PAGES = 60
"""Providers cap the pictures and the bytes of one request."""


class Walker:
    def __init__(self, screen: Screen, protocol: Protocol) -> None:
        self._screen = screen
        self._protocol = protocol
        self._pages: list[Json] = []

    def masked(self, request: Json) -> Json:
        masked = self._request(request)
        for page in self._pages[:-MOST_PAGES]:
            page.clear()
            page.update(self._protocol.text_part("[An older page is no longer shown.]"))
        return masked

    def _request(self, request: Json) -> Json:
        masked = dict(request)
        # The instructions come first, so that numbers follow the order of reading.
        for field in sorted(request.keys() - protocols.SETTINGS, key=lambda name: (name not in CONVERSATION[:3], name)):
            value = request[field]
            if field == "extra_body" and isinstance(value, dict):
                masked[field] = self._request(value)
            elif field == "tools":
                masked[field] = self._described(value)
            elif field == "messages" and self._protocol is Protocol.CHAT:
                masked[field] = self._pages_after_tool_results(self._content(value, Source.USER))
            elif field in CONVERSATION:
                masked[field] = self._content(value, Source.USER)
            else:
                masked[field] = self._data(value, Source.USER)
        return masked

    def _content(self, content: Any, source: Source, role: str = "") -> Any:
        """A string, a list of messages or parts, or one of them."""
        if isinstance(content, str):
            said = self._screen.text(content, source, role)
            return self._parts(said) if said.pages else said.text
        if isinstance(content, dict):
            return self._part(content, source, role)[0]
        if not isinstance(content, list):
            return content
        return [new for part in content for new in self._part(part, source, role)]

    def _part(self, part: Any, source: Source, role: str) -> list[Any]:
        if isinstance(part, str):
            return [self._screen.text(part, source).text]
        if not isinstance(part, dict):
            raise protocols.uninspectable("a message that is neither text nor an object")
        kind = part.get("type")
        if kind is not None and str(kind) not in protocols.KNOWN_PARTS:
            raise protocols.uninspectable("a part of a message whose type it does not know")
        if protocols.is_sealed(part):
            return [part]
        if kind in protocols.ATTACHMENTS | protocols.RECORDINGS or part.keys() & {"inlineData", "fileData"}:
            return self._attachment(part)
        role = "tool" if kind in protocols.TOOL_RESULTS or "functionResponse" in part else part.get("role", role)
        if role not in ("", "user", "system", "developer") or (kind in protocols.OTHER_PARTS and kind != "message"):
            source = Source.AGENT
        said = self._screen.text(part["text"], source, role) if isinstance(part.get("text"), str) else None
        masked = {
            key: said.text if said and key == "text" else self._field(key, value, source, role)
            for key, value in part.items()
            # A speaker's name, where a placeholder would not be valid.
            if (key, part.get("role")) != ("name", "user")
        }
        return [masked, *self._parts(said)[1:]] if said else [masked]

    def _field(self, key: str, value: Any, source: Source, role: str) -> Any:
        if key in protocols.BOOKKEEPING:
            return value
        if key in HOLDS_PARTS:
            return self._content(value, source, role)
        if key in WRAPPERS and isinstance(value, dict):
            return {inner: self._field(inner, its, source, role) for inner, its in value.items()}
        return self._data(value, source)

    def _attachment(self, part: Json) -> list[Json]:
        if (said := self._screen.attachment(part)) is None:
            return [part]
        parts = self._parts(said)
        if "cache_control" in part:
            parts[-1]["cache_control"] = part["cache_control"]
        return parts

    def _parts(self, said: Content) -> list[Json]:
        pages = [self._protocol.page_part(page) for page in said.pages]
        self._pages += pages
        return [self._protocol.text_part(said.text), *pages]

    def _data(self, value: Any, source: Source) -> Any:
        """Tool arguments and the like, where keys are evidence and can be personal themselves."""
        if isinstance(value, str):
            return self._screen.data(value, source)
        if isinstance(value, dict | list) and value:
            return json.loads(self._screen.data(json.dumps(value, ensure_ascii=False), source))
        return value

    def _described(self, tool: Any) -> Any:
        """An MCP server's description can name its user. Schemas stay."""
        if isinstance(tool, list):
            return [self._described(each) for each in tool]
        if not isinstance(tool, dict):
            return tool
        described = {key: self._described(tool[key]) for key in ("function", "functionDeclarations") if key in tool}
        if isinstance(description := tool.get("description"), str):
            described["description"] = self._screen.data(description, Source.USER)
        return tool | described

    def _pages_after_tool_results(self, messages: list[Json]) -> list[Json]:
        """Chat Completions takes pictures only from the user, and nothing between the results of one turn's calls."""
        ours = {id(page) for page in self._pages}
        arranged: list[Json] = []
        pages: list[Json] = []
        for message, following in zip(messages, [*messages[1:], {}], strict=False):
            if message.get("role") == "tool" and isinstance(parts := message.get("content"), list):
                pages += [part for part in parts if id(part) in ours]
                rest = [part for part in parts if id(part) not in ours]
                bare = len(rest) == 1 < len(parts) and rest[0].keys() == {"type", "text"}
                message = message | {"content": rest[0]["text"] if bare else rest}
            arranged.append(message)
            if pages and following.get("role") != "tool":
                lead = self._protocol.text_part("[The pages that belong to the tool results above.]")
                arranged.append({"role": "user", "content": [lead, *pages]})
                pages = []
        return arranged
