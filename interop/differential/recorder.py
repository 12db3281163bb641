"""A loopback server that keeps each request in a form that two clients' can be compared in."""

import email.policy
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

HEADERS = ["api-key", "x-chat-session-token", "organization-id", "last-event-id"]


class Recorder(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.response = (204, "text/plain", "")
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def serve(self, kind, value):
        """Respond to every request from now on with this text, these events or this envelope."""
        if kind == "nothing":
            self.response = (204, "text/plain", "")
        elif kind == "text":
            self.response = (200, "text/plain", value)
        elif kind in ("stream", "raw"):
            frames = [f"id: t:{n}\ndata: {json.dumps(each)}\n\n" for n, each in enumerate(value)]
            self.response = (200, "text/event-stream", "".join(frames) + "data: [DONE]\n\n")
        else:
            self.response = (200, "application/json", json.dumps({"success": True, **value}))

    def take(self):
        """The one request made since the last time."""
        requests, self.requests = self.requests, []
        [request] = requests
        return request

    def __exit__(self, *exc_info):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _record(self):
        url = urlsplit(self.path)
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(
            {
                "verb": self.command,
                "path": url.path,
                "query": parse_qs(url.query, keep_blank_values=True),
                "headers": {name: self.headers[name] for name in HEADERS if name in self.headers},
                "body": _body(self.headers, content) if content else None,
            }
        )
        status, media_type, text = self.server.response
        self.send_response(status)
        self.send_header("Content-Type", media_type)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _record

    def log_message(self, *args):
        """Requests are recorded, not printed."""


def _body(headers, content):
    if headers.get_content_type() == "application/json":
        return {"json": _canonical(content)}
    head = f"Content-Type: {headers['Content-Type']}\r\n\r\n".encode()
    parts = {}
    for part in email.message_from_bytes(head + content, policy=email.policy.HTTP).iter_parts():
        name = part.get_param("name", header="Content-Disposition")
        value = part.get_payload(decode=True)
        value = _canonical(value) if value.startswith(b"{") else value
        parts.setdefault(name, []).append({"file_name": part.get_filename(), "content": value})
    return {"parts": parts}


def _canonical(content):
    """JSON as text, so that `true` never equals `1`, but without regard to key order or spacing."""
    return json.dumps(json.loads(content), sort_keys=True)
