"""Small product pages for the tests of the detail reader."""

import json

from extractor.dom.document import Document
from extractor.extractors.products import read_products

URL = "https://shop.example/p/oak-stool"
BUY = "<button>Add to cart</button>"


def page(main, head="", lang="en-US", title="Oak Stool | Birchwood"):
    return (
        f'<!doctype html><html lang="{lang}"><head><title>{title}</title>{head}</head><body>'
        '<header><a href="/">Birchwood</a><nav><a href="/c/seats">Seats</a><a href="/cart">Cart: $0.00</a></nav>'
        f"<p>Free shipping over $75.00</p></header><main>{main}</main>"
        '<footer><a href="/terms">Terms</a> Gift cards from $10.00</footer></body></html>'
    )


def json_ld(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def offer(price, availability="InStock", **more):
    stock = f"https://schema.org/{availability}"
    return {"@type": "Offer", "price": price, "priceCurrency": "USD", "availability": stock, **more}


def product(name="Oak Stool", **more):
    return {"@type": "Product", "name": name, **more}


def cards(count, extra=""):
    return "<ul>{}</ul>".format(
        "".join(
            f'<li class="tile"><a href="/p/pine-shelf-{n}"><img src="/i/{n}.jpg" alt=""><h3>Pine Shelf {n}</h3></a>'
            f'<span class="price">${n + 20}.50</span>{extra}</li>'
            for n in range(count)
        )
    )


def reading_of(main, head="", url=URL, **more):
    return read_products(Document(page(main, head, **more), url))


def record_of(main, head="", url=URL, **more):
    reading = reading_of(main, head, url, **more)
    assert reading.kind == "detail", reading
    (record,) = reading.records
    return record


def values_of(main, head="", url=URL, **more):
    return record_of(main, head, url, **more).values
