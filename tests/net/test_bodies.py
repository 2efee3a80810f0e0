"""A body that breaks off is a failed attempt, never a page."""

import gzip
import random
import zlib

import pytest
from scrapy.exceptions import ResponseDataLossError
from scrapy.http import Response

from extractor.net.bodies import brotli, decoded_tail, zstd
from tests.support import shop
from tests.support.site import Reply

ENCODERS = [
    ("gzip", gzip.compress),
    ("gzip", lambda data: gzip.compress(data[:9]) + gzip.compress(data[9:])),
    ("deflate", zlib.compress),
    ("deflate", lambda data: zlib.compress(data, wbits=-15)),
    ("br", lambda data: brotli.compress(data, quality=4)),
    ("zstd", zstd.compress),
]


def tail_of(body, encoding, max_size=0):
    return decoded_tail(Response("http://a.example/", headers={"Content-Encoding": encoding}, body=body), max_size)


@pytest.mark.parametrize(("encoding", "encode"), ENCODERS)
def test_a_stream_cut_anywhere_is_told_from_a_whole_one(encoding, encode):
    chance = random.Random(7)
    for size in (200, 65536, 300_000):
        data = chance.randbytes(size // 2).hex().encode()
        body = encode(data)
        assert tail_of(body, encoding) == data[-4096:]
        for end in (1, len(body) - 1, *chance.sample(range(40, len(body)), 10)):
            with pytest.raises(ResponseDataLossError):
                tail_of(body[:end], encoding)


def test_a_whole_page_passes_with_a_newline_after_its_stream_or_with_no_trailer():
    body = gzip.compress(b"<html>tea</html>\n")
    assert tail_of(body + b"\n", "gzip") == tail_of(body[:-8], "gzip") == b"<html>tea</html>\n"


def test_a_body_is_not_decoded_past_the_size_limit():
    assert tail_of(gzip.compress(bytes(10**6))[:-100], "gzip", max_size=1000) == bytes(4096)


def short(page):
    return Reply(page[: len(page) * 2 // 3], headers={"Content-Length": str(len(page)), "Connection": "close"})


def chunked(page):
    part = page[: len(page) * 2 // 3]
    return Reply(b"%x\r\n%s\r\n" % (len(part), part), headers={"Transfer-Encoding": "chunked", "Connection": "close"})


def zipped(page):
    body = gzip.compress(page)
    return Reply(body[: len(body) * 3 // 4], headers={"Content-Encoding": "gzip"})


@pytest.mark.parametrize("render", ["never", "always"])
def test_a_cut_page_is_fetched_again_and_fails_if_it_stays_cut(serve, crawl, render):
    def cut(spoil, first, times):
        page, spoiled = shop.page(shop.grid(range(first, first + 12))).encode(), iter(range(times))
        return lambda asked: Reply(page) if next(spoiled, None) is None else spoil(page)

    minified = shop.page(shop.grid(range(36, 48))).removesuffix("</body></html>").encode()
    pages = {f"/{spoil.__name__}": cut(spoil, 12 * n, 1) for n, spoil in enumerate([short, chunked, zipped])}
    pages |= {"/minified": Reply(gzip.compress(minified), headers={"Content-Encoding": "gzip"})}
    site = serve(pages | {"/stays": cut(zipped, 100, 99)})
    settings = {"DOWNLOAD_FAIL_ON_DATALOSS": False, "RETRY_TIMES": 1, "EXTRACTOR_MAX_CONTEXTS": 1}
    crawled = crawl([site.url(path) for path in site.pages], render=render, settings=settings)
    assert crawled.prices == shop.expected(range(48))
    assert crawled.verdicts == ["complete"] * 4 + ["failed"]
    assert "broke off" in crawled.seeds[site.url("/stays")]["reason"]
