"""Product pages that their site's rules read give the full reader's items, or are left to it."""

import json

import psutil
import pytest

from benchmarks import catalogue
from benchmarks.product_pages import details, served_page
from extractor import Product
from extractor.chain import workers
from extractor.dom.document import Document
from extractor.extractors.blocks import gone_reason
from extractor.extractors.fields import derive
from extractor.extractors.page import read
from extractor.rules.product.stretches import without_stretches
from tests.chain.rig import Rig

PLAIN = [n for n in range(120) if (d := details(n)).product.availability == "InStock" and d.product.rating]
PLAIN = [n for n in PLAIN if not ((d := details(n)).product.regular_cents or d.sizes or d.left) and d.strips]


def page(index, change=lambda html: html):
    url = f"https://larkspur.example/p/{catalogue.product(index).handle}"
    return Document(change(served_page(index, heavy=False)), url)


def in_full(document):
    fresh = Document(document.html, document.url)
    return derive(read(fresh, Product), fresh, Product)


def crawl(rig, document):
    """As a crawl reads a plain response."""
    return rig.run(rig.chain.read_known_product(document)) or rig.read(document)


def values(reading):
    return [record.values for record in reading.records]


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path, Product, read_processes=0) as rig:
        readers = [crawl(rig, page(index)).reader for index in PLAIN[:5]]
        assert readers == ["structured"] * 4 + ["rules"]
        yield rig


def test_a_varied_shop_is_read_mostly_by_rules_and_as_in_full(rig):
    for index in range(60):
        document = page(index)
        reading = crawl(rig, document)
        assert values(reading) == values(in_full(document))
        assert document.is_parsed == (reading.reader != "rules")
    assert rig.stats["rules/pages"] >= 48
    assert not rig.stats["rules/drift"]
    assert not rig.stats["rules/not_learned"]


def test_a_menu_that_repeats_is_not_parsed_and_one_that_changes_does_no_harm(tmp_path):
    def with_menu(index, word="Range"):
        links = "".join(f'<li><a href="/c/range-{n}">{word} {n}</a></li>' for n in range(80))
        return page(index, lambda html: html.replace("</ul></nav></header>", f"{links}</ul></nav></header>"))

    with Rig(tmp_path, Product) as rig:
        for index in PLAIN[:4]:
            crawl(rig, with_menu(index))
        stretches = json.loads(next(tmp_path.glob("sites/*/pages-*.json")).read_text())["data"]["stretches"]
        for word, is_cut in (("Range", True), ("Rangy", False)):
            document = with_menu(PLAIN[5], word)
            assert (word not in without_stretches(document.html, stretches)) == is_cut
            assert values(rig.run(rig.chain.read_known_product(document))) == values(in_full(document))


def test_comparisons_grow_rarer(rig):
    readers = "".join(crawl(rig, page(PLAIN[n % 5])).reader[0] for n in range(30))
    assert readers == "rrr" + "s" + "r" * 12 + "s" + "r" * 13


@pytest.mark.parametrize(
    "is_new",
    [lambda d: d.product.regular_cents, lambda d: d.product.availability == "OutOfStock", lambda d: d.sizes],
    ids=["a sale", "sold out", "variants"],
)
def test_a_new_kind_of_page_goes_to_the_full_reader_and_teaches_the_rules(rig, is_new):
    first = next(n for n in range(120) if is_new(details(n)))
    assert crawl(rig, page(first)).reader != "rules"
    reading = crawl(rig, page(first))
    assert reading.reader == "rules"
    assert values(reading) == values(in_full(page(first)))


CARD = '<div class="pick"><a href="/p/oak-stool-77"><img src="/77.jpg"><h3>Oak Stool Classic</h3></a><b>$3.50</b></div>'
CHANGES = {
    "the price's element holds an instalment": lambda html: html.replace(
        '<span class="now">', '<span class="now">$2.10 a month</span></p><p class="cost"><span>'
    ),
    "another product's card stands by the title": lambda html: html.replace("</h1>", "</h1>" + CARD),
    "the strip's block holds the specification": lambda html: html.replace(
        "<h2>You may also like</h2>", "<h2>Facts</h2><table><tr><th>Height</th><td>4 m</td></tr></table>"
    ),
    "the markup is in the footer": lambda html: html.replace("</footer>", "").replace("</body>", "</footer></body>"),
    "a denial": lambda html: "<title>Access denied</title><body><main><h1>Access denied</h1></main>",
    "a list": lambda html: catalogue.frame(
        '<div class="product"><div class="summary"><h1 class="product-title">Stools</h1></div></div>'
        '<section class="shelf"><h2>You may also like</h2><ul class="products">'
        + "".join(catalogue.card(catalogue.product(n)) for n in range(9))
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_page_of_another_shape_gives_what_the_full_reader_does(rig, change):
    document = page(PLAIN[6], CHANGES[change])
    assert document.html != page(PLAIN[6]).html
    assert values(crawl(rig, document)) == values(in_full(document))


def test_a_page_that_says_it_is_gone_is_left_to_the_crawl(rig):
    def gone(html):
        return html.replace("<main>", "<main><p>Sorry, this page was not found</p>")

    document = page(PLAIN[6], gone)
    assert gone_reason(Document(document.html, document.url))
    assert rig.run(rig.chain.read_known_product(document)) is None


def test_a_difference_is_reported_and_ends_the_trust(rig):
    """The rules leave the header out, and only the full reader sees that the trail has moved there."""

    def moved(html):
        trail = '<div class="breadcrumb"><a href="/">Home</a> <a href="/c/sale">Clearance</a></div>'
        return html.replace("</header>", trail + "</header>")

    readings = [crawl(rig, page(index, moved)) for index in PLAIN[5:22]]
    assert "".join(reading.reader[0] for reading in readings) == "rrr" + "s" * 9 + "rrrr" + "s"
    assert {reading.records[0].values["category"] for reading in readings[3:]} == {"Clearance"}
    ((kind, _, detail),) = rig.events
    assert kind == "drift"
    assert "for category, and the full reader 'Clearance'" in detail


def test_the_rules_are_kept_and_checked_again_in_the_next_run(rig, tmp_path):
    with Rig(tmp_path, Product) as later:
        assert [crawl(later, page(n)).reader for n in PLAIN[:3]] == ["structured", "structured", "rules"]


def test_rules_of_a_later_version_are_left_as_they_are(rig, tmp_path):
    (path,) = tmp_path.glob("sites/*/pages-*.json")
    path.write_text(text := json.dumps({"version": 1, "data": {"version": 2}}))
    with Rig(tmp_path, Product) as later:
        assert [crawl(later, page(n)).reader for n in PLAIN[:5]][-1] == "rules"
    assert path.read_text() == text


def test_rules_can_be_switched_off(tmp_path):
    with Rig(tmp_path, Product, product_rules=False) as rig:
        assert {crawl(rig, page(n)).reader for n in PLAIN[:6]} == {"structured"}


def test_another_process_reads_alike_and_its_death_loses_no_page(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "_BUSY_SECONDS", 0)
    monkeypatch.setattr(workers, "_BUSY_SHARE", -1)
    expected = values(in_full(page(PLAIN[0])))
    with Rig(tmp_path, Product, read_processes=1, check_every=0) as rig:
        for _ in range(5000):
            assert values(crawl(rig, page(PLAIN[0]))) == expected
            if rig.stats["rules/pages_in_other_processes"]:
                break
        (child,) = [one for one in psutil.Process().children() if "extractor.reading_process" in one.cmdline()]
        child.kill()
        assert [values(crawl(rig, page(PLAIN[0]))) for _ in range(3)] == [expected] * 3
    assert rig.stats["rules/pages_in_other_processes"] == 1
