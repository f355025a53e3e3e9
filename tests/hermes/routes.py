"""Speaks to the service as the plugin does, for tests that need no Hermes."""

import json
import secrets


class Refusal(Exception):
    pass


class Chat:
    """One conversation. Without a `vault`, it is the first in a new profile."""

    def __init__(self, service, vault=None, **query):
        self._service = service
        self._query = {"vault": vault or secrets.token_hex(6), "conversation": secrets.token_hex(6), **query}

    def another(self, **query):
        """In the same profile."""
        return Chat(self._service, self._query["vault"], **query)

    def call(self, route, body, **query):
        content = body if isinstance(body, bytes) else json.dumps(body)
        response = self._service.http.post(f"/v1/hermes/{route}", content=content, params=self._query | query)
        if response.is_error:
            raise Refusal(response.json()["message"])
        return response.json()

    def send(self, request, **wishes):
        return self.call("request", {"request": request, **wishes})["request"]

    def say(self, content, role="user", **wishes):
        """What the provider gets of one message."""
        return self.send({"messages": [{"role": role, "content": content}]}, **wishes)["messages"][-1]["content"]

    def result(self, content):
        """A tool's result, as Hermes gets to keep it."""
        return self.call("content", {"content": content, "foreign": True})["text"]

    def read(self, file, **query):
        return self.call("document", file.read_bytes(), **query)["text"]

    def restore(self, value):
        return self.call("restore", {"value": value})["value"]

    def allow(self, what, reason="to check it"):
        return self.call("allow", {"what": what, "reason": reason, "user": "owner"})["allowed"]
