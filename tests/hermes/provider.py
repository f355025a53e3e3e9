"""A scripted model provider that speaks Chat Completions, Responses and Anthropic Messages, and keeps what it got."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SIDE_REPLY = "APPROVE"
"""It passes for a title or a summary, and keeps Hermes from asking a user who is not there."""


@dataclass
class Reply:
    text: str = ""
    calls: list = field(default_factory=list)
    """Pairs of tool name and arguments."""
    thinking: str = ""
    prompt_tokens: int = 10


def use(tool, **arguments):
    return Reply(calls=[(tool, arguments)])


@dataclass
class Received:
    path: str
    body: dict
    size: int

    @property
    def main(self):
        """Only the agent's own requests offer tools. The others are side calls."""
        return bool(self.body.get("tools"))

    @property
    def text(self):
        """All of the request but its tools, as JSON."""
        return json.dumps({key: value for key, value in self.body.items() if key != "tools"}, ensure_ascii=False)

    @property
    def results(self):
        """The tool results in a Chat Completions request, oldest first."""
        return [message["content"] for message in self.body["messages"] if message["role"] == "tool"]


class Provider:
    def __init__(self, origin):
        self.origin = origin
        self.script = []
        """One item for each main request: a `Reply`, or a function from `Received` to one."""
        self.side_reply = lambda _: Reply(SIDE_REPLY)
        self.requests = []
        """Those that carried a prompt."""

    def answer(self, path, content):
        """Return a content type and a body, or None for a route that does not exist."""
        if not (render := RENDERERS.get(path.partition("?")[0].rpartition("/")[2])):
            return None
        request = Received(path, json.loads(content), len(content))
        self.requests.append(request)
        reply = self.side_reply if not request.main else self.script.pop(0) if self.script else Reply("Done.")
        reply = reply(request) if callable(reply) else reply
        name = f"mock{len(self.requests)}"
        calls = [(f"call_{name}_{index}", tool, arguments) for index, (tool, arguments) in enumerate(reply.calls)]
        whole, events = render(reply, calls, {"id": name, "model": request.body["model"]})
        if not request.body.get("stream"):
            return "application/json", json.dumps(whole)
        frames = [f"event: {event['type']}\n" if "type" in event else "" for event in events]
        stream = "".join(f"{frame}data: {json.dumps(event)}\n\n" for frame, event in zip(frames, events, strict=True))
        return "text/event-stream", stream + ("data: [DONE]\n\n" if render is _chat else "")


@contextmanager
def running_provider(network):
    listener = network.socket()
    listener.bind(("127.0.0.1", 0))
    listener.listen()
    provider = Provider(f"http://127.0.0.1:{listener.getsockname()[1]}")

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            answer = provider.answer(self.path, self.rfile.read(int(self.headers.get("Content-Length", 0))))
            content_type, body = answer or ("application/json", "{}")
            self.send_response(200 if answer else 404)
            self.send_header("Content-Type", content_type)
            self.end_headers()
            self.wfile.write(body.encode())

        def do_GET(self):
            self.send_error(404)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(listener.getsockname(), Handler, bind_and_activate=False) as server:
        server.socket.close()
        server.socket = listener
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield provider
        finally:
            server.shutdown()


def _chat(reply, calls, head):
    message = {"role": "assistant", "content": reply.text or None, "reasoning_content": reply.thinking or None}
    message["tool_calls"] = [
        {"index": index, "id": call_id, "type": "function", "function": {"name": tool, "arguments": json.dumps(given)}}
        for index, (call_id, tool, given) in enumerate(calls)
    ]
    head["usage"] = {"prompt_tokens": reply.prompt_tokens, "completion_tokens": 1, "total_tokens": reply.prompt_tokens}
    choice = {"index": 0, "finish_reason": "tool_calls" if calls else "stop"}
    chunk = {**head, "object": "chat.completion.chunk", "choices": [{**choice, "delta": message}]}
    return {**head, "object": "chat.completion", "choices": [{**choice, "message": message}]}, [chunk]


def _responses(reply, calls, head):
    items = []
    if reply.thinking:
        summary = [{"type": "summary_text", "text": reply.thinking}]
        items.append({"type": "reasoning", "id": f"rs_{head['id']}", "encrypted_content": "cipher", "summary": summary})
    if reply.text:
        content = [{"type": "output_text", "text": reply.text, "annotations": []}]
        items.append({"type": "message", "id": f"msg_{head['id']}", "role": "assistant", "content": content})
    for call_id, tool, given in calls:
        call = {"id": f"fc_{call_id}", "call_id": call_id, "name": tool, "arguments": json.dumps(given)}
        items.append({"type": "function_call", **call})
    items = [{**item, "status": "completed"} for item in items]
    usage = {"input_tokens": reply.prompt_tokens, "output_tokens": 1}
    whole = {**head, "object": "response", "status": "completed", "output": items, "usage": usage}
    done = [{"type": "response.output_item.done", "output_index": at, "item": item} for at, item in enumerate(items)]
    return whole, [*done, {"type": "response.completed", "response": whole}]


def _anthropic(reply, calls, head):
    blocks = [{"type": "thinking", "thinking": reply.thinking, "signature": "signed"}] if reply.thinking else []
    blocks += [{"type": "text", "text": reply.text}] if reply.text else []
    blocks += [{"type": "tool_use", "id": call_id, "name": tool, "input": given} for call_id, tool, given in calls]
    stop = {"stop_reason": "tool_use" if calls else "end_turn"}
    usage = {"input_tokens": reply.prompt_tokens, "output_tokens": 1}
    whole = {**head, **stop, "type": "message", "role": "assistant", "content": blocks, "usage": usage}
    events = [{"type": "message_start", "message": {**whole, "content": []}}]
    for index, block in enumerate(blocks):
        text = block.get("text")
        events.append(
            {"type": "content_block_start", "index": index, "content_block": block | {"text": ""} if text else block}
        )
        if text:
            delta = {"type": "text_delta", "text": text}
            events.append({"type": "content_block_delta", "index": index, "delta": delta})
        events.append({"type": "content_block_stop", "index": index})
    return whole, [*events, {"type": "message_delta", "delta": stop, "usage": usage}, {"type": "message_stop"}]


RENDERERS = {"completions": _chat, "responses": _responses, "messages": _anthropic}
