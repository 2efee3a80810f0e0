"""JSON-LD, microdata, RDFa and meta tags."""

import json

import pytest

from extractor.dom.document import Document
from extractor.structured import entities, meta_tags, of_type


def with_blocks(*blocks):
    scripts = "".join(f'<script type="application/ld+json">{block}</script>' for block in blocks)
    return Document(scripts, "https://shop.example/p/1")


def test_each_block_is_parsed_alone():
    good = '{"@type": "Product", "name": "Oak\nStool", "offers": {"price": 5,},};'
    (found,) = entities(with_blocks("", '{"@type": "Product", "name": }}{{ oops', good))[-1:]
    assert (found["@type"], found.text("name"), found["offers"]["price"]) == (["Product"], "Oak Stool", 5)


@pytest.mark.parametrize(
    "block",
    [
        '//<![CDATA[\n{"@type": "Product", "name": "12\\" Pan"}\n//]]>',
        '<!-- {"@type": "Product", "name": "12\\" Pan"} -->',
        '{"@type": "Product", "name": "12" Pan"}',
        "{'@type': 'Product', name: '12\" Pan' /* size */}",
        '{"@type": "Product"\n"name": "12&amp;quot; Pan", "sku": }',
        '{"@type": "WebSite"}{"@type": "http://schema.org/Product", "schema:name": {"@value": "12\\" Pan"}}',
    ],
)
def test_sloppy_blocks(block):
    assert [one["name"] for one in of_type(with_blocks(block), "Product")] == ['12" Pan']


def test_a_graph_with_junk_references_and_a_cycle():
    graph = [
        False,
        {"@id": "#p", "@type": ["Thing", "Product"], "name": "Salt &amp; Pepper", "offers": {"@id": "#o"}},
        {"@id": "#o", "@type": "Offer", "price": "4.50", "itemOffered": {"@id": "#p"}, "url": "/p?a=1&copy=2"},
    ]
    (found,) = of_type(with_blocks(json.dumps({"@graph": graph})), "product")
    assert (found["name"], found["offers"]["price"], found["offers"]["url"]) == (
        "Salt & Pepper",
        "4.50",
        "/p?a=1&copy=2",
    )
    assert json.loads(json.dumps(found))["offers"]["itemOffered"] == {"@type": [], "@id": "#p"}


def test_references_that_fan_out_are_shared_not_copied():
    graph = [{"@id": f"#{n}", "@type": "Thing", "a": [{"@id": f"#{n + 1}"}] * 9} for n in range(15)]
    assert len(of_type(with_blocks(json.dumps(graph)), "Thing")) == 15


def test_microdata():
    html = """<div itemscope itemtype="https://schema.org/Product" itemref="more">
        <a itemprop="name" href="/p">Oak <b>Stool</b></a><img itemprop="image" src="/a.jpg">
        <img itemprop="image" src="/b.jpg">
        <div itemprop="offers" itemscope itemtype="https://schema.org/Offer">
        <span itemprop="price" content="5">$5</span></div>
        <div itemscope itemtype="https://schema.org/Product"><span itemprop="name">Other</span></div></div>
        <p id="more"><span itemprop="sku" hidden>OS-1</span></p>"""
    own, other = entities(Document(html, "https://shop.example/"))
    assert own == {
        "@type": ["Product"],
        "name": "Oak Stool",
        "image": ["https://shop.example/a.jpg", "https://shop.example/b.jpg"],
        "offers": {"@type": ["Offer"], "price": "5"},
        "sku": "OS-1",
    }
    assert (own.source, own.places["name"].tag, other["name"]) == ("microdata", "a", "Other")


def test_rdfa_lite():
    html = """<div vocab="https://schema.org/" typeof="Product"><h1 property="name">Oak Stool</h1>
        <p property="offers" typeof="schema:Offer"><meta property="schema:price" content="5"></p></div>"""
    (found,) = entities(Document(html, "https://shop.example/"))
    assert (found.source, found["name"], found["offers"]["price"]) == ("rdfa", "Oak Stool", "5")


def test_meta_tags_keep_the_first_value():
    html = '<meta property="OG:Image" content="a"><meta property="og:image" content="b"><meta name="x" content="">'
    assert meta_tags(Document(html, "https://shop.example/")) == {"og:image": "a"}
