import gzip

import pytest

from extractor.errors import PageRefused
from extractor.navigation import sitemaps
from extractor.navigation.sitemaps import LinkList, read_link_list
from extractor.seeds import read_seeds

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
        gzip.compress(SITEMAP.encode()) + b"\n",
        gzip.compress(SITEMAP[:90].encode()) + gzip.compress(SITEMAP[90:].encode()) + b"\r\n",
        f"# made nightly\n{SITE}/a\n{SITE}/b?x=1&y=2",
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


def test_a_file_that_breaks_off_says_so_and_gives_no_half_url():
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
        read(gzip.compress(SITEMAP.encode())[:14] + bytes(range(200)))


URLS = [f"{SITE}/p/{n}-{n * 7919 % 1000}" for n in range(12)]
WHOLE = {
    "xml": f"<urlset>{''.join(f'<url><loc>{url}</loc><x/></url>' for url in URLS)}</urlset>".encode(),
    "text": "\n".join(URLS).encode(),
}


@pytest.mark.parametrize("body", [WHOLE["xml"], gzip.compress(WHOLE["xml"]), gzip.compress(WHOLE["text"])])
def test_no_cut_passes_for_a_shorter_sitemap(body):
    assert read(body) == LinkList("sitemap", URLS)
    for size in range(2, len(body)):
        try:
            found = read(body[:size])
        except PageRefused:
            continue
        assert found is None or (not found.complete and found.urls == URLS[: len(found.urls)]), size


def test_entries_lost_to_damage_in_the_middle_are_reported():
    found = read(WHOLE["xml"].replace(b"</url>", b"</url></urlset><html><b>Fatal error</b></html>", 1))
    assert (found.urls, found.complete) == (URLS[:1], False)
    assert not read(WHOLE["text"] + b"\nFatal error: out of memory").complete


def test_an_empty_sitemap_is_whole():
    assert read(f"<urlset {NAMESPACE}/>") == read("<urlset></urlset>") == LinkList("sitemap", [])


@pytest.mark.parametrize(
    "body",
    [
        '<feed xmlns="http://www.w3.org/2005/Atom"><link rel="self" href="/f"/><link rel="next" href="/f?page=2"/>'
        '<entry><link rel="next" href="/n/b"/><link href="/n/a"/></entry></feed>',
        '<feed><entry><link rel="next" href="/n/b"/><link href="/n/a"/></entry>'
        '<link rel="prev-archive" href="/f?page=2"/></feed>',
        '<rss xmlns:a="http://www.w3.org/2005/Atom"><channel><a:link rel="next" href="/f?page=2"/>'
        "<item><link>/n/a</link></item></channel></rss>",
    ],
)
def test_a_paged_feed_names_its_next_part(body):
    assert read(body) == LinkList("feed", [f"{SITE}/n/a"], next_url=f"{SITE}/f?page=2")


def test_robots_txt_is_an_index_of_its_sitemaps():
    body = f"User-agent: *\r\n# Sitemap: {SITE}/old.xml\r\nSITEMAP : {SITE}/a.xml # all\r\nsitemap:/b.xml\r\n".encode()
    assert read_link_list(body, f"{SITE}/robots.txt") == LinkList("index", [f"{SITE}/a.xml", f"{SITE}/b.xml"])
    assert read_link_list(b"User-agent: *", f"{SITE}/robots.txt") == LinkList("index", [f"{SITE}/sitemap.xml"])


@pytest.mark.parametrize("name", ["robots.txt", "sitemap.txt", "products-sitemap1.txt.gz", "sitemaps/1.txt"])
def test_a_site_s_own_text_file_is_one_seed(name):
    url = f"http://127.0.0.1:9/{name}"
    assert [seed.url for seed in read_seeds(url)] == [url]
