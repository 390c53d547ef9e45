"""A model hub on the loopback address that serves a tiny checkpoint under any name."""

import hashlib
import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

REVISION = "0" * 40
WEIGHTS = bytes(range(256)) * 16_384
FILES = {"config.json": b'{"model_type": "whisper"}', "tokenizer.json": b"{}", "model.safetensors": WEIGHTS}


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self._answer()

    def do_GET(self):
        body = self._answer()
        with suppress(ConnectionError):
            self.wfile.write(body[: len(WEIGHTS) // 2])
            if len(body) > len(WEIGHTS) // 2:
                self.server.flowing.wait()
                self.wfile.write(body[len(WEIGHTS) // 2 :])

    def _answer(self):
        path, start = self.path.partition("?")[0], int(self.headers.get("Range", "bytes=0-")[6:-1])
        listing = {"id": "any/model", "sha": REVISION, "siblings": [{"rfilename": name} for name in FILES]}
        whole = json.dumps(listing).encode() if path.startswith("/api/") else FILES[path.rpartition("/")[2]]
        if self.command == "GET" and whole is WEIGHTS:
            self.server.weights_asked_from.append(start)
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(whole) - start))
        self.send_header("ETag", f'"{hashlib.sha256(whole).hexdigest()}"')
        self.send_header("X-Repo-Commit", REVISION)
        self.end_headers()
        return whole[start:]

    def log_message(self, *arguments):
        pass


@contextmanager
def fake_hub(monkeypatch, cache):
    """New processes use it, with an empty cache. Clearing `flowing` stalls the weights half way."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.flowing, server.weights_asked_from = threading.Event(), []
        server.flowing.set()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HUB_CACHE", str(cache))
        monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.flowing.set()
            server.shutdown()
