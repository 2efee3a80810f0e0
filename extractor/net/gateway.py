"""A SOCKS5 gateway on loopback that connects to public addresses only.

The browser sends everything of a public site through it. That covers what request interception misses: workers,
WebSockets, frames in other processes, and names that change their address.
"""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import closing, suppress
from ipaddress import ip_address

from extractor.net.addresses import Addresses

_GRANTED, _REFUSED = 0, 2
_CONNECT, _NAME = 1, 3
_ADDRESS_BYTES = {1: 4, 4: 16}
_CONNECT_SECONDS = 20


class Gateway:
    def __init__(self, addresses: Addresses, on_refusal: Callable[[], None]) -> None:
        self._addresses = addresses
        self._on_refusal = on_refusal
        self._server: asyncio.Server | None = None

    async def url(self) -> str:
        """Starts it, the first time."""
        if self._server is None:
            self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        return f"socks5://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def close(self) -> None:
        if self._server:
            self._server.close()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # Whatever goes wrong, the browser sees a closed connection and reports it.
        with closing(writer), suppress(OSError, EOFError):
            async with asyncio.timeout(_CONNECT_SECONDS):
                command, host, port = await _handshake(reader, writer)
                found = await self._addresses.resolve(host)
                if command != _CONNECT or not found or not all(map(self._addresses.is_public, found)):
                    if found:
                        self._on_refusal()
                    writer.write(_reply(_REFUSED))
                    return
                far_reader, far_writer = await asyncio.open_connection(found[0], port)
            writer.write(_reply(_GRANTED))
            await asyncio.gather(_copy(reader, far_writer), _copy(far_reader, writer))


async def _handshake(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> tuple[int, str, int]:
    _, methods = await reader.readexactly(2)
    await reader.readexactly(methods)
    writer.write(b"\x05\x00")
    _, command, _, kind = await reader.readexactly(4)
    if kind == _NAME:
        host = (await reader.readexactly((await reader.readexactly(1))[0])).decode("ascii", "replace")
    else:
        host = str(ip_address(await reader.readexactly(_ADDRESS_BYTES.get(kind, 4))))
    return command, host, int.from_bytes(await reader.readexactly(2))


def _reply(code: int) -> bytes:
    return bytes([5, code, 0, 1, 0, 0, 0, 0, 0, 0])


async def _copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with closing(writer), suppress(OSError):
        while data := await reader.read(65536):
            if writer.is_closing():
                return
            writer.write(data)
            await writer.drain()
