"""A platform's catalogue is the cheapest source, and is believed only as far as the shop's pages bear it out."""

import json
from decimal import Decimal

import pytest

from extractor.dom.document import Document
from extractor.errors import PageRefused
from extractor.navigation.catalogues import Catalogue, find_catalogue, read_catalogue
from tests.discovery.shops import EVERYTHING, Shopify, WooCommerce
from tests.support import shop
from tests.support.site import Reply

SITE = "https://shop.example"
PLATFORMS = pytest.mark.parametrize("platform", [Shopify, WooCommerce])


@PLATFORMS
def test_paging_a_refusal_and_catalogues_that_disagree_with_the_pages(serve, crawl, platform):
    shops = {
        "whole": platform(serve),
        "refused": platform(serve, refuses=lambda page: Reply("No", 401)),
        "forbidden": platform(serve),
        "an error under 200": platform(serve, refuses=lambda page: page == 2 and {"errors": "Try later"}),
        "ignores the page": platform(serve),
        "other prices": platform(serve, markup=100),
        "lacks some": platform(serve, known=range(15)),
        "a few other prices": platform(serve),
    }
    right, wrong = shops["whole"].product, shops["other prices"].product
    few = shops["a few other prices"]
    few.product = lambda n: (wrong if n in (1, 11) else right)(n) | {"permalink": few.site.url(few.product_url(n))}
    shops["ignores the page"].refuses = lambda page: page > 1 and shops["ignores the page"].batch(range(10), 10)
    shops["forbidden"].site.pages["/robots.txt"] = Reply(
        f"User-agent: *\nDisallow: {platform.endpoint}", type="text/plain"
    )
    crawled = crawl([one.home for one in shops.values()], render="never")
    for name, one in shops.items():
        assert one.found_by(crawled) == shop.expected(EVERYTHING), name
        assert one.record(crawled)["verdict"] == "complete", name
    found = {name: one.record(crawled)["discovery"] for name, one in shops.items()}
    assert found["whole"]["sources"] == {"catalogue": 27}
    assert len(shops["whole"].list_pages) <= 4
    assert found["refused"]["sources"] == found["other prices"]["sources"] == {"categories": 27}
    assert found["lacks some"]["sources"] == {"catalogue": 15, "categories": 12}
    assert not shops["forbidden"].site.asked(platform.endpoint)
    assert "login" in str(found["refused"]["notes"])
    assert "its page shows" in str(found["other prices"]["notes"])
    assert {one["currency"] for one in crawled.items} == {"GBP"}


def test_variants_from_a_catalogue_or_from_the_pages_that_it_names(serve, crawl):
    shopify, woo = Shopify(serve), WooCommerce(serve)
    crawled = crawl([shopify.home, woo.home], variants="true", render="never")
    assert crawled.status == 0
    for one in (shopify, woo):
        items = [item for item in crawled.items if item["_meta"]["seed"] == one.home]
        large = {item["sku"]: item for item in items}["LF-9-1"]
        assert len(items) == 27 + 3
        assert (large["price"], large["availability"]) == (round(shop.cents_of(9) / 100 + 3, 2), "OutOfStock")
        assert large["options"] == {"Size": "Large"}
        assert sum(item["group_id"] == large["group_id"] for item in items) == 2
        assert sum("/ware-" in asked.path for asked in one.site.log) <= 5
    assert {item["category"] for item in crawled.items} == {"Wares", "Tea > Green & white"}


def test_where_a_catalogue_is():
    def found(html, path="/"):
        return (catalogue := find_catalogue(Document(html, SITE + path))) and catalogue.page_url(2)

    assert found('<img src="/cdn/shop/a.jpg">', "/en-ca/") == f"{SITE}/en-ca/products.json?limit=250&page=2"
    plain = '<link rel="https://api.w.org/" href="/index.php?rest_route=/"><body class="woocommerce">'
    assert found(plain).startswith(f"{SITE}/index.php?rest_route=/wc/store/v1/products&per_page=100&page=2")
    assert found(plain.replace("/index.php", "https://other.example/")) is None
    assert found("<h1>Tea</h1>") is None


def test_prices_in_a_currency_without_cents_and_ranges():
    variant = {"id": 1, "option1": "Default Title", "price": "1200", "compare_at_price": "1500", "available": True}
    text = json.dumps({"products": [{"title": "Sencha", "handle": "sencha", "variants": [variant]}]})
    values = read_catalogue(Catalogue("shopify", f"{SITE}/"), text)[0].record.values
    assert (values["price"], values["regular_price"], "currency" in values) == (1200, 1500, False)
    prices = {"price": "900", "regular_price": "1500", "currency_minor_unit": 3, "price_range": {"min_amount": "850"}}
    text = json.dumps([{"name": "Sencha", "permalink": "/p/1", "prices": prices}])
    values = read_catalogue(Catalogue("woocommerce", f"{SITE}/wp-json/"), text)[0].record.values
    assert (values["price"], "regular_price" in values) == (Decimal("0.85"), False)


@pytest.mark.parametrize("text", ["", "<html>", '{"errors": "x"}', '{"products": [{"title": "A"', '{"products": [{}]}'])
def test_any_other_answer_is_refused_and_not_taken_for_the_end(text):
    with pytest.raises(PageRefused):
        read_catalogue(Catalogue("shopify", f"{SITE}/"), text)
