"""Product pages that a script draws are read from their API, with every field that the screen shows."""

import json
from functools import partial

import pytest

from benchmarks import catalogue
from benchmarks.product_pages import ProductPages, api_answer, details
from benchmarks.trials import check_items
from extractor import Product
from extractor.api.calls import Exchange
from extractor.api.item_calls import learn_calls, parts_of
from extractor.rules import Drift
from extractor.rules.json.items import ItemRules, learn_item_rules
from tests.support import shop
from tests.support.site import Reply

ONE_AT_A_TIME = {"EXTRACTOR_MAX_CONTEXTS": 1}


def test_a_drawn_shop_is_replayed_and_needs_no_browser_the_next_night(serve, crawl):
    pages, has_moved = ProductPages(items=40, is_drawn=True), False

    def answer(asked):
        if has_moved and asked.path.startswith("/api/items/"):
            return Reply(status=410)
        kind, body = pages.answer(asked.path.replace("/v2/", "/api/"), 1) or ("text/javascript", "")
        body = body.replace("/api/items/", "/v2/items/") if has_moved else body
        return Reply(body.replace("{origin}", site.origin), type=kind)

    site = serve({"*": answer})
    night = partial(crawl, [site.url("/sitemap.xml")], settings=ONE_AT_A_TIME)
    first = night()
    check_items(first.items, pages, site.origin)
    assert first.stats["extractor/fetched/api"] >= 28

    second = night()
    check_items(second.items, pages, site.origin)
    assert (second.status, second.stats.get("extractor/browser/launches")) == (0, None)

    has_moved = True
    third = night()
    check_items(third.items, pages, site.origin)
    assert third.status == 0
    assert third.stats["extractor/fetched/api"] >= 20


def test_a_price_that_a_script_asks_for_by_an_id_in_the_page(serve, crawl):
    """The page is served but for its offer. A sale is a key that the first answers lack."""
    script = """const id = +document.querySelector('#box').dataset.id;
      fetch('/offer', {method: 'POST', body: JSON.stringify({id})})
      .then(r => r.json()).then(o => { const money = n => '£' + (n / 100).toFixed(2);
        document.querySelector('#box').innerHTML = o.deal ? `<del>${money(o.pence)}</del> <ins>${money(o.deal)}</ins>`
          : money(o.pence) })"""

    def item(asked):
        number = "abcdefghijklmnop".index(asked.path[-1])
        box = f'<p class="price" id="box" data-id="{7000 + 3 * number}"></p><button>Add to basket</button>'
        return shop.page(f"<h1>{shop.name_of(number)}</h1>{box}<p>SKU: LF-{number}</p>", script)

    def offer(asked):
        number = (json.loads(asked.body)["id"] - 7000) // 3
        return {"pence": shop.cents_of(number)} | ({"deal": 300 + number} if number in (11, 14) else {})

    site = serve({"*": item, "/offer": offer})
    seeds = [site.url(f"/item/tea-{letter}") for letter in "abcdefghijklmnop"]
    crawled = crawl(seeds, settings=ONE_AT_A_TIME | {"CONCURRENT_REQUESTS_PER_DOMAIN": 1})
    prices = {n: 3 + n / 100 if n in (11, 14) else shop.cents_of(n) / 100 for n in range(16)}
    assert crawled.prices == sorted((shop.name_of(n), price) for n, price in prices.items())
    assert len(site.rendered) <= 6


def made(url, body=""):
    return Exchange(
        "POST" if body else "GET", f"https://tea.example{url}", {}, body, 200, None, json.dumps({"key": f"k{len(url)}"})
    )


@pytest.mark.parametrize(
    ("page", "call", "body"),
    [
        ("/p/{name}-{id}.html", "/api/{id}.json?_={id}0000000000", ""),
        ("/tea/{name}", "/_next/data/b1/tea/{name}.json?slug={name}", ""),
        ("/view?item={id}&utm_source=x", "/graphql", '{{"query":"query P","variables":{{"id":{id}}}}}'),
        ("/#/item/{name}", "/api?path=%2Fitem%2F{name}", ""),
    ],
)
def test_a_call_is_made_from_the_parts_of_the_url(page, call, body):
    def of(name, id):
        url, exchange = (
            page.format(name=name, id=id),
            made(call.format(name=name, id=id), body.format(name=name, id=id)),
        )
        return {"url": parts_of(f"https://tea.example{url}")}, [made("/api/menu"), exchange]

    (pattern,) = learn_calls([of("assam", 17), of("green-sencha", 204), of("oolong", 31)])
    known, (_, expected) = of("red-bush", 5)
    assert pattern.call_for(known).slots() == expected.slots()


def test_a_call_may_take_a_part_from_the_answer_before():
    def of(name):
        first = made(f"/api/{name}")
        return {"url": parts_of(f"https://tea.example/p/{name}")}, [
            first,
            made(f"/stock?of={json.loads(first.text)['key']}"),
        ]

    _, stock = learn_calls([of("assam"), of("sencha"), of("rooibos")])
    assert stock.call_for({"call0": {"key": "z9"}}).url == "https://tea.example/stock?of=z9"


def test_a_call_with_a_signature_is_not_learned():
    pages = [
        ({"url": parts_of(f"https://tea.example/p/{n}")}, [made(f"/api/{n}?sig={sig}")]) for n, sig in enumerate("xyz")
    ]
    assert learn_calls(pages) == []


def example(index):
    d = details(index)
    shown = {"name": d.product.name, "category": " > ".join(d.trail), "attributes": {"SKU": d.sku} | d.specs}
    return {"call0": api_answer(index)}, shown | {"images": [f"https://tea.example{url}" for url in d.images]}


def test_values_made_of_several_are_gathered_and_anything_new_is_refused():
    plain = [n for n in range(30) if (p := catalogue.product(n)).availability == "InStock" and not p.regular_cents]
    learned = learn_item_rules([example(n) for n in plain[:4]], "https://tea.example/", "en", Product)
    rules = ItemRules.from_json(json.loads(json.dumps(learned.to_json())))
    data, shown = example(plain[5])
    assert rules.read(data, "https://tea.example/", Product).records[0].values == shown
    data["call0"]["product"]["maker"] = "Leaf"
    with pytest.raises(Drift, match="maker"):
        rules.read(data, "https://tea.example/", Product)


def test_a_shown_value_that_the_data_lacks_leaves_the_pages_to_the_browser():
    examples = [(data, shown | {"mpn": f"M-{7 * n}x"}) for n, (data, shown) in enumerate(map(example, range(3)))]
    assert learn_item_rules(examples, "https://tea.example/", "en", Product) is None
