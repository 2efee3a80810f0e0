"""The size of a full crawl, from a sample."""

from extractor.dom.document import Document
from extractor.extraction.result import make_result, paging_of
from extractor.extractors.page import read
from extractor.reports.samples import estimate
from extractor.reports.samples.inspection import Inspection
from extractor.reports.samples.sample import Sample
from extractor.schemas import Product
from extractor.state.tasks import Task
from tests.support import shop

URL = "https://shop.example/tea"
NEXT = '<a rel="next" href="?page=2">Next</a>'


def inspection(above="", below=NEXT, *, verdict="partial", details=False, interval=0.5):
    document = Document(shop.page(f"<h1>Tea</h1>{above}{shop.grid(range(7))}{below}"), URL)
    reading = read(document, Product)
    paging = paging_of(document, reading)
    result = make_result(document, reading, paging, paging.next_url, first_page=True)
    sample = Sample([], pages=[{}] * 5, seeds=[{"verdict": verdict}], intervals={"shop.example": interval})
    return Inspection(Product, details, sample, [(Task(URL, URL), result)])


def size(*arguments, **options):
    found = estimate.size_of(inspection(*arguments, **options))
    return found.pages, found.known


def test_a_stated_total_gives_the_pages():
    assert size("<p>71 results</p>") == (11, True)
    assert size("<p>71 results</p>", details=True) == (82, True)


def test_a_pager_gives_only_the_least():
    links = "".join(f'<a href="?page={n}">{n}</a> ' for n in (2, 3, 40))
    assert size(below=f'<nav class="pager"><b>1</b> {links}{NEXT}</nav><a href="/item/900">Gift</a>') == (40, False)


def test_nothing_is_invented():
    assert size() == (5, False)
    assert size("<p>14 results</p>") == (5, False)


def test_a_sample_that_reached_the_end_is_the_answer():
    assert size("<p>71 results</p>", verdict="complete") == (5, True)


def test_time_follows_a_crawl_delay():
    found = inspection("<p>700 results</p>", interval=30)
    assert estimate.time_text(found, estimate.size_of(found)) == "50 min or more, at one request every 30 s"
