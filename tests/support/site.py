"""A loopback site whose pages a test defines."""

import json
import sys
import threading
import time
from dataclasses import dataclass, field
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Asked:
    method: str
    target: str
    headers: object
    body: bytes
    at: float = field(default_factory=time.monotonic)

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))

    @property
    def cookies(self):
        return {name: morsel.value for name, morsel in SimpleCookie(self.headers.get("Cookie", "")).items()}

    @property
    def from_browser(self):
        """Only a browser sends this header, and to loopback it always does."""
        return "Sec-Fetch-Mode" in self.headers

    def number(self, name, default=1):
        return int(self.query.get(name, default))


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    type: str = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)
    hang_up: bool = False


def redirect(to, **headers):
    return Reply(status=302, headers={"Location": to, **headers})


class Site(ThreadingHTTPServer):
    """`pages` maps a path to HTML, a Reply, JSON data, or a function of the request. "*" takes any other path."""

    request_queue_size = 256

    def __init__(self, pages, host="127.0.0.1", tls=None):
        super().__init__((host, 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.pages = pages
        self.log = []
        self.closed = threading.Event()
        """A page that should hang waits for this."""
        self.origin = f"http{'s' if tls else ''}://{host}:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def url(self, target="/"):
        return self.origin + target

    def asked(self, path):
        return [asked for asked in self.log if asked.path == path]

    @property
    def rendered(self):
        """The pages that a browser loaded."""
        return [asked.target for asked in self.log if asked.headers.get("Sec-Fetch-Dest") == "document"]

    def answer(self, asked):
        fallback = None if asked.path in ("/robots.txt", "/favicon.ico") else self.pages.get("*")
        page = self.pages.get(asked.path, fallback)
        page = page(asked) if callable(page) else page
        if page is None:
            return Reply("<title>Not found</title><h1>Not found</h1>", 404)
        if isinstance(page, dict | list):
            return Reply(json.dumps(page), type="application/json")
        return page if isinstance(page, Reply) else Reply(page)

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)

    def stop(self):
        self.closed.set()
        self.shutdown()
        self.socket.close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def respond(self):
        asked = Asked(self.command, self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"] or 0)))
        self.server.log.append(asked)
        reply = self.server.answer(asked)
        if reply.hang_up:
            self.close_connection = True
            return
        data = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, value in {"Content-Type": reply.type, "Content-Length": str(len(data)), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = respond

    def log_message(self, *_):
        pass
