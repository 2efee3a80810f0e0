"""Serving the shop, on loopback only."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from extractor.demo import pages
from extractor.demo.catalogue import PARTS
from extractor.errors import ExtractorError


class Shop(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, port: int, night: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.night = night
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.home = f"{self.origin}/"

    @property
    def seeds(self) -> list[str]:
        return [f"{self.origin}/{part}" for part in PARTS]

    def answer(self, target: str) -> tuple[str, str] | None:
        url = urlsplit(target)
        if url.path == "/robots.txt":
            return "text/plain", "User-agent: *\nDisallow: /basket\n"
        if url.path == "/seeds.txt":
            return "text/plain", "".join(f"{seed}\n" for seed in self.seeds)
        page = dict(parse_qsl(url.query)).get("page", "")[:6]
        return pages.answer(url.path, max(int(page), 1) if page.isdecimal() else 1, self.night)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Shop

    def do_GET(self) -> None:
        found = self.server.answer(self.path)
        kind, text = found or (pages.HTML, "<title>Not found</title><h1>Not found</h1>")
        body = text.encode()
        self.send_response(200 if found else 404)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """The requests would drown what the command says."""


@contextmanager
def serving(port: int = 0, night: int = 1) -> Iterator[Shop]:
    try:
        shop = Shop(port, night)
    except OSError as error:
        advice = "stop the demo that is running, or choose another with --port"
        raise ExtractorError(f"cannot serve on port {port} ({error.strerror}): {advice}") from error
    with shop:
        threading.Thread(target=shop.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield shop
        finally:
            shop.shutdown()
