"""A loopback server that stands in for an OpenAI-compatible service."""

import json
import threading
from email.parser import BytesParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import keyring.backend


class Asked(NamedTuple):
    path: str
    headers: dict
    body: dict  # JSON, or a form's fields with a list of values for each


def chat_reply(text, finish="stop"):
    return 200, {"choices": [{"message": {"content": text}, "finish_reason": finish}]}


def refusal(status, message="", **headers):
    return status, {"error": {"message": message}}, {name.replace("_", "-"): value for name, value in headers.items()}


class MockService:
    """Gives `replies` in turn, and the last for ever.

    A reply is (status, JSON or bytes[, headers]), a function from the request to one, or None to hang up.
    """

    def __init__(self, *replies):
        self.replies, self.requests = list(replies), []
        service = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                service._answer(self)

            do_GET = do_HEAD = do_POST

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, handler):
        raw = handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
        asked = Asked(handler.path, dict(handler.headers), _parsed(raw, handler.headers.get("Content-Type", "")))
        self.requests.append(asked)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        if (reply := reply(asked) if callable(reply) else reply) is None:
            return
        status, content, headers = (*reply, {})[:3]
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        handler.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            handler.send_header(name, str(value))
        handler.end_headers()
        if handler.command != "HEAD":
            handler.wfile.write(content)


def _parsed(raw, kind):
    if not kind.startswith("multipart/"):
        return json.loads(raw or "{}")
    fields = {}
    for part in BytesParser().parsebytes(f"Content-Type: {kind}\r\n\r\n".encode() + raw).get_payload():
        value = part.get_payload(decode=True)
        name = part.get_param("name", header="content-disposition")
        fields.setdefault(name, []).append(value if part.get_filename() else value.decode())
    return fields


class MemoryKeyring(keyring.backend.KeyringBackend):
    priority = -1  # never chosen by itself

    def __init__(self):
        super().__init__()
        self.keys = {}

    def get_password(self, service, username):
        return self.keys.get((service, username))

    def set_password(self, service, username, password):
        self.keys[service, username] = password

    def delete_password(self, service, username):
        del self.keys[service, username]


def use_memory_keyring(monkeypatch):
    for name in ("CAPTIONER_SERVICE_KEY", "CAPTIONER_SERVICE_URL", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(keyring.core, "_keyring_backend", ring := MemoryKeyring())
    return ring
