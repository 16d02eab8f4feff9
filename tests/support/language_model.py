"""A loopback stand-in for an OpenAI-compatible endpoint, which gives the replies it is handed."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

KEY = "sk-test-0123456789"


def completion(content, finish_reason="stop"):
    content = json.dumps(content) if isinstance(content, dict) else content
    message = {"role": "assistant", "content": content}
    return 200, {"choices": [{"message": message, "finish_reason": finish_reason}]}


def claim(number, quote, **fields):
    return {"id": number, "text": quote, "quote": quote, "speaker": "author"} | fields


def link(source, kind, target):
    return {"source": source, "kind": kind, "target": target}


class FakeModel(HTTPServer):
    """Each of `replies` is (status, body[, headers]). The last is given again and again."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}/v1"
        self.replies, self.requests = [completion({"claims": []})], []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(sent | {"path": self.path, "headers": self.headers})
        replies = self.server.replies
        status, body, *headers = replies.pop(0) if len(replies) > 1 else replies[0]
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **dict(*headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(data)

    def log_message(self, *_):
        pass
