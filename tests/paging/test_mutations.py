"""Damaged input never crashes a reader."""

import random
import subprocess
import sys
from contextlib import suppress

import pytest

from extractor.dom.document import Document
from extractor.dom.urls import canonical, site_of, template_of
from extractor.errors import PageRefused
from extractor.extractors.article import read_articles
from extractor.extractors.blocks import block_reason, gone_reason, is_login_page, is_unfinished
from extractor.extractors.job import read_jobs
from extractor.extractors.result import Reading
from extractor.navigation.sitemaps import read_link_list
from extractor.pagination import find_paging, stated_total
from tests.navigation import test_sitemaps
from tests.paging import test_articles, test_jobs
from tests.paging.pages import SITE, listing, page

JUNK = [*"<>\"'&#?/\\%:[]{}=²٣\0\x0b\ud800", "</html>", "</body>", "<a ", "9" * 5000, "1-0", "k", "万", "null", "<h1>"]
PAGES = [
    listing('<p>1-6 of 60 <b>1</b> <a href="?page=2">2</a> <a href="/c/tea/3">»</a></p><button>More</button>').html,
    page(f"<h1>Harvest</h1><p>By Ann Lee, 4 March 2025</p>{test_articles.BODY}{test_articles.CARDS}").html,
    page(
        f"<h1>Buyer</h1><p>Salary: €50-60k a year</p>{test_jobs.TEXT}{test_jobs.markup(baseSalary={'value': 5})}"
    ).html,
    page(f"<h1>Jobs</h1><ul>{test_jobs.CARDS}</ul>").html,
]


def mutated(text, rng):
    for _ in range(rng.randint(1, 12)):
        start = rng.randrange(len(text) + 1)
        text = text[:start] + rng.choice(JUNK) + text[start + rng.choice([0, 0, 1, 20]) :]
    return text


@pytest.mark.parametrize("seed", range(60))
def test_pages(seed):
    rng = random.Random(seed)
    html = mutated(PAGES[seed % len(PAGES)], rng)
    document = Document(html if seed % 3 else html.encode("utf-8", "replace"), f"{SITE}/jobs/1")
    paging = find_paging(document)
    assert paging.next_url is None or site_of(paging.next_url) == "shop.example"
    stated_total(document, Reading("listing"))
    for check in (block_reason, gone_reason, is_login_page, is_unfinished):
        check(document)
    for read in (read_articles, read_jobs):
        reading = read(document)
        assert bool(reading.records) == (reading.kind in ("detail", "listing"))


@pytest.mark.parametrize("seed", range(10))
def test_urls_and_sitemaps(seed):
    rng = random.Random(seed)
    for _ in range(30):
        href = mutated(f"{SITE}:8080/a/../page/2?x=1&sid=abc#/r?page=2", rng)
        url = Document("", SITE).resolve(href)
        assert url is None or url.startswith(("http://", "https://"))
        for function in (canonical, site_of, template_of):
            assert isinstance(function(href), str)
        with suppress(PageRefused):
            found = read_link_list(mutated(test_sitemaps.SITEMAP, rng).encode("utf-8", "replace"), SITE)
            assert found is None or all(url.startswith("http") for url in found.urls)


def test_importing_the_package_loads_no_reader():
    modules = "('trafilatura', 'extractor.extractors.products')"
    code = f"import sys, extractor; print([m for m in {modules} if m in sys.modules])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"
