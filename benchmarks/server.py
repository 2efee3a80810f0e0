"""Serving a site from a process of its own, cheaply, since it shares the cores with what is measured."""

from __future__ import annotations

import asyncio
import itertools
import multiprocessing
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from multiprocessing.connection import Connection
from urllib.parse import parse_qsl, urlsplit

from benchmarks.sites import HTML, Site


def _reply(body: bytes, kind: str, status: str = "200 OK", headers: str = "") -> bytes:
    return f"HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {len(body)}\r\n{headers}\r\n".encode() + body


_COUNT = "/requests-so-far"
_NOT_FOUND = _reply(b"<!doctype html><title>Not found</title><h1>Page not found</h1>", HTML, "404 Not Found")
_IMAGE = _reply(b"GIF89a\1\0\1\0\0\0\0;" + bytes(20_000), "image/gif")
_AT_ONCE = {
    "/robots.txt": _reply(b"User-agent: *\nDisallow: /cart\n", "text/plain"),
    "/static/site.js": _reply(b"", "text/javascript", headers="Cache-Control: no-store\r\n"),
}


async def _respond(site: Site, target: str, origin: str) -> bytes:
    url = urlsplit(target)
    if ready := _IMAGE if url.path.startswith("/img/") else _AT_ONCE.get(url.path):
        return ready
    await asyncio.sleep(site.delay)
    if url.path == "/beacon":
        return _reply(b"", HTML, "204 No Content")
    page = dict(parse_qsl(url.query)).get("page", "")
    found = site.answer(url.path, int(page) if page.isdigit() else 1)
    if found is None:
        return _NOT_FOUND
    kind, body = found
    return _reply((body.replace("{origin}", origin) if "xml" in kind else body).encode(), kind)


async def _serve(site: Site, parent: Connection) -> None:
    requests = itertools.count()

    async def talk(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        origin = f"http://127.0.0.1:{writer.get_extra_info('sockname')[1]}"
        with suppress(ConnectionError, asyncio.IncompleteReadError, asyncio.CancelledError):
            while head := await reader.readuntil(b"\r\n\r\n"):
                target, before = head.split(b" ", 2)[1].decode(), next(requests)
                counted = _reply(b"%d" % before, "text/plain") if target == _COUNT else None
                writer.write(counted or await _respond(site, target, origin))
                await writer.drain()
        writer.close()

    server = await asyncio.start_server(talk, "127.0.0.1", 0, backlog=512)
    parent.send(server.sockets[0].getsockname()[1])
    # The pipe closes with the parent, however that ends.
    await asyncio.to_thread(parent.poll, None)


def _main(site: Site, parent: Connection) -> None:
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(site, parent))


@contextmanager
def serving(site: Site) -> Iterator[str]:
    """Gives the origin."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=_main, args=(site, theirs), daemon=True)
    process.start()
    theirs.close()
    try:
        yield f"http://127.0.0.1:{ours.recv()}"
    finally:
        process.kill()
        process.join()


def requests_to(origin: str) -> int:
    """How many requests the site has had."""
    with closing(HTTPConnection(urlsplit(origin).netloc)) as connection:
        connection.request("GET", _COUNT)
        return int(connection.getresponse().read())
