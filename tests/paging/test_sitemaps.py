import gzip

import pytest

from extractor.errors import PageRefused
from extractor.navigation import sitemaps
from extractor.navigation.sitemaps import LinkList, read_link_list

SITE = "https://shop.example"
NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
SITEMAP = (
    f'<?xml version="1.0" encoding="UTF-8"?><!-- <html> --><urlset {NAMESPACE} xmlns:i="urn:images">'
    f"<url><i:image><i:loc>{SITE}/a.jpg</i:loc></i:image><loc> {SITE}/a </loc></url>"
    f"<url><loc><![CDATA[{SITE}/b?x=1&y=2]]></loc></url><url><loc>{SITE}/a</loc></url>"
    "<url><loc>mailto:a@shop.example</loc></url></urlset>"
)


def read(body):
    return read_link_list(body.encode() if isinstance(body, str) else body, f"{SITE}/sitemap.xml")


@pytest.mark.parametrize(
    "body",
    [
        SITEMAP,
        f"\ufeff\n{SITEMAP}",
        SITEMAP.encode("utf-16"),
        gzip.compress(SITEMAP.encode()),
        f"<urlset><url><loc>/a</loc></url><url><loc>{SITE}/b?x=1&y=2</loc></url></urlset>",
        f"{SITE}/a\r\n\r\n{SITE}/b?x=1&y=2\r\n",
    ],
)
def test_sitemaps(body):
    assert read(body) == LinkList("sitemap", [f"{SITE}/a", f"{SITE}/b?x=1&y=2"])


def test_an_index():
    body = f"<sitemapindex {NAMESPACE}><sitemap><loc>{SITE}/1.xml.gz</loc></sitemap></sitemapindex>"
    assert read(body) == LinkList("index", [f"{SITE}/1.xml.gz"])


@pytest.mark.parametrize(
    "body",
    [
        f"<rss><channel><link>{SITE}</link><item><title>A&nbsp;B</title><link>{SITE}/n/a</link></item></channel></rss>",
        f"<rss><channel><item><guid>{SITE}/n/a</guid></item></channel></rss>",
        f'<rdf:RDF xmlns:rdf="urn:rdf" xmlns="urn:rss"><item><link>{SITE}/n/a</link></item></rdf:RDF>',
        '<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/n/"><link href="/"/>'
        '<entry><link rel="edit" href="edit"/><link href="a"/></entry></feed>',
    ],
)
def test_feeds(body):
    assert read(body) == LinkList("feed", [f"{SITE}/n/a"])


@pytest.mark.parametrize(
    "body", ["", "<!DOCTYPE html><feed>", "<div><urlset>", '{"a": 1}', "Hello", "<svg/>", b"\x89PNG"]
)
def test_anything_else(body):
    assert read(body) is None


def test_a_file_that_breaks_off_says_so_and_gives_no_half_address():
    found = read(f"<urlset><url><loc>{SITE}/a</loc></url><url><loc>{SITE}/produ")
    assert found == LinkList("sitemap", [f"{SITE}/a"], complete=False)


def test_entities_are_not_expanded(tmp_path):
    (tmp_path / "note").write_text("private")
    declared = f'<!DOCTYPE urlset [<!ENTITY a "inner"><!ENTITY b SYSTEM "{(tmp_path / "note").as_uri()}">]>'
    assert read(f"{declared}<urlset><url><loc>{SITE}/&a;&b;</loc></url></urlset>").urls == [f"{SITE}/&a;&b;"]


def test_decompression_is_bounded(monkeypatch):
    monkeypatch.setattr(sitemaps, "MAX_SITEMAP_SIZE", 10_000)
    with pytest.raises(PageRefused, match="larger"):
        read(gzip.compress(b"<urlset>" + b" " * 20_000))


def test_damaged_gzip_is_refused():
    with pytest.raises(PageRefused, match="damaged"):
        read(gzip.compress(SITEMAP.encode())[:-20])
