"""The server as the SDK's own client meets it."""

import asyncio
import json
import subprocess

import pytest
from mcp import Client, StdioServerParameters

from extractor.mcp_server.pages import MAX_PAGE_BYTES, take_page
from tests.commands.running import options
from tests.history.stored import Nights
from tests.reports.records import product
from tests.support import shop
from tests.support.crawls import SCRAPY
from tests.support.site import Reply, redirect

GTIN = "4006381333931"


def with_client(folder, arguments, talk):
    """`talk(client, call)`; `call` gives a tool's result, or its error as text."""

    async def run():
        server = StdioServerParameters(command=SCRAPY[0], args=[*SCRAPY[1:], "mcp", *arguments], **options(folder))
        async with Client(server) as client:

            async def call(tool, **given):
                result = await client.call_tool(tool, given)
                return result.content[0].text if result.is_error else result.structured_content

            await talk(client, call)

    asyncio.run(run())


def test_each_tool(tmp_path, serve):
    site = serve({"/": shop.listing(21), "/broken": Reply(status=500)})
    nights = Nights(str(tmp_path / "prices.db"), tmp_path / "elsewhere")
    for price in (12, 9):
        nights([product(1, price=price, gtin=GTIN), product(1, "https://bud.example/tea", gtin=GTIN)])

    async def talk(client, call):
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["extract", "more_items", "inspect", "history", "compare"]
        assert all(tool.description and tool.input_schema["properties"] for tool in tools)

        first = await call("extract", urls=[site.url(), site.url("/broken")], limit=15)
        fetched = len(site.log)
        rest = await call("more_items", cursor=first["next_cursor"])
        assert sorted((one["name"], one["price"]) for one in first["items"] + rest["items"]) == shop.expected(range(21))
        assert (len(first["items"]), first["total_items"], rest["next_cursor"], len(site.log)) == (
            15,
            21,
            None,
            fetched,
        )
        for page in (first, rest):
            assert not page["complete"] and sorted(seed["verdict"] for seed in page["seeds"]) == ["complete", "failed"]
        assert "cursor is unknown" in await call("more_items", cursor="../x:0")

        found = await call("inspect", url=site.url())
        assert found["has_items"] and shop.name_of(3) in found["report"] and "Paging" in found["report"]

        page = await call("history", query="tea 1", limit=1)
        assert [point["values"]["price"] for point in page["items"][0]["points"]] == [12, 9]
        assert page["items"][0]["seed"]["verdict"] == "complete"
        page = await call("history", query="tea 1", cursor=page["next_cursor"])
        assert ([item["site"] for item in page["items"]], page["next_cursor"]) == (["bud.example"], None)

        (tea,) = (await call("compare"))["products"]
        offers = [(offer["price"], offer["cheapest"], offer["seed"]["verdict"]) for offer in tea["offers"]]
        assert offers == [(11, False, "complete"), (9, True, "complete")]

    with_client(tmp_path, ["prices.db", "--allow-private", "-s", 'FEEDS={"x.jsonl": {"format": "jsonl"}}'], talk)
    assert not (tmp_path / ".extractor").exists() and not (tmp_path / "x.jsonl").exists()


def test_a_client_reaches_no_file_no_code_and_no_private_address(tmp_path, serve):
    private = serve({"*": shop.listing(7)})
    drawn = shop.app(f"fetch('{private.url('/drawn')}').catch(() => get('/api').then(add))")
    pages = {"/away": redirect(private.url()), "/list.txt": Reply(private.url(), type="text/plain"), "/drawn": drawn}
    public = serve(pages | {"/api": list(map(shop.record, range(7)))}, host="127.0.0.2")
    (tmp_path / "urls.txt").write_text(public.url())
    (tmp_path / "models.py").write_text("open('ran', 'w')")

    async def talk(_, call):
        for url in ("urls.txt", (tmp_path / "urls.txt").as_uri(), "--help"):
            assert "is not an http or https URL" in await call("extract", urls=[url])
            assert "is not an http or https URL" in await call("inspect", url=url)
        for url in (private.url(), f"http://localhost:{private.server_port}/"):
            assert "it is a private address" in await call("extract", urls=[url])
            assert "it is a private address" in await call("inspect", url=url)
        assert "validation error" in await call("extract", urls=[public.url()], schema="models.py:Tea")
        assert "scrapy mcp prices.db" in await call("history", query="tea")
        result = await call("extract", urls=[public.url(path) for path in pages])
        verdicts = {seed["url"]: seed["verdict"] for seed in result["seeds"]}
        assert verdicts[public.url("/away")] == "blocked" and result["total_items"] == 7

    with_client(tmp_path, ["-s", "EXTRACTOR_PUBLIC_NETWORKS=127.0.0.2/32"], talk)
    assert not private.log and not (tmp_path / "ran").exists()


def test_only_the_protocol_goes_to_standard_output_and_a_slow_crawl_is_stopped(tmp_path, serve):
    site = serve({"/": lambda _: site.closed.wait(100) and ""})
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    call = {"name": "extract", "arguments": {"urls": [site.url()], "max_seconds": 1}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": call},
    ]
    command, pipes = [*SCRAPY, "mcp", "--allow-private", "-L", "DEBUG"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipes, stdout=pipes, text=True, **options(tmp_path)) as server:
        print(
            *(json.dumps({"jsonrpc": "2.0"} | message) for message in messages), sep="\n", file=server.stdin, flush=True
        )
        replies = [json.loads(server.stdout.readline()) for _ in range(2)]
        assert server.communicate(timeout=60)[0] == "" and server.returncode == 0
    result = replies[1]["result"]["structuredContent"]
    assert (result["complete"], [seed["verdict"] for seed in result["seeds"]]) == (False, ["partial"])


@pytest.mark.parametrize(
    "huge", [{"body": "é" * 500_000}, {"parts": ["x" * 5000] * 5000}, {str(n): [n] * 9 for n in range(50_000)}]
)
def test_a_page_is_bounded_whatever_an_item_holds(huge):
    page, has_more = take_page([huge, huge], 10)
    assert len(json.dumps(page, ensure_ascii=False, separators=(",", ":")).encode()) <= MAX_PAGE_BYTES + 10
    assert len(page) + has_more == 2 and "[cut]" in str(page)
